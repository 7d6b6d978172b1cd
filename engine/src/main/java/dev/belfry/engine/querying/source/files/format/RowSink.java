package dev.belfry.engine.querying.source.files.format;

import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import org.jspecify.annotations.Nullable;

/** Takes the cells of the row that is being read. A cell that is not set is NULL. */
public interface RowSink {
    /** The number of a column, which the file has from now on. */
    int column(String name, Holds holds) throws BadFile;

    void set(int column, @Nullable String value);

    /** A part of a line, which need not be copied. */
    default void set(int column, String line, int start, int end) {
        set(column, line.substring(start, end));
    }
}
