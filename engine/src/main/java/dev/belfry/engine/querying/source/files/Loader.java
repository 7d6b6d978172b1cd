package dev.belfry.engine.querying.source.files;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Makes the files of one table readable in a locked DuckDB. */
interface Loader {
    /** The SELECT that gives the rows of these files. */
    String load(DuckDbStatements duck, List<FileVersion> files) throws IOException, SQLException;

    /** What the values in the files have to do with this failure of this SQL, if anything. */
    default Optional<String> explain(String failure, String sql) {
        return Optional.empty();
    }
}
