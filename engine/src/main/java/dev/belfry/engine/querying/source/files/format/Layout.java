package dev.belfry.engine.querying.source.files.format;

import dev.belfry.engine.querying.source.files.text.Line;
import dev.belfry.engine.querying.source.files.text.Lines;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How the lines of one file become cells. It is made for each read, with the {@link RowSink} that it fills. */
public interface Layout {
    /** Reads the row that starts at this line. A row of several lines takes the others from {@code rest}. */
    Outcome read(Line line, Lines rest) throws IOException;

    /**
     * What a line turned out to be.
     *
     * @param remark what to say of it, to follow "line 7 of app.log"
     * @param provisional whether lines that are not written yet could change that, so that it has to be read again
     */
    record Outcome(Kind kind, @Nullable String remark, boolean provisional) {
        static final Outcome ROW = new Outcome(Kind.ROW, null, false);
        static final Outcome NO_ROW = new Outcome(Kind.NO_ROW, null, false);

        public enum Kind {
            ROW,
            /** Empty, a header, a title or totals. */
            NO_ROW,
            /** It does not fit, and may be the start of a line that does. */
            CUT_OR_MISFIT,
            MISFIT
        }

        static Outcome misfit(String why) {
            return new Outcome(Kind.CUT_OR_MISFIT, why, false);
        }

        /** For a line that is not in the format. An empty one is passed over. */
        static Outcome isNot(String format, Line line) {
            return line.text().isBlank() ? NO_ROW : misfit("is not " + format);
        }
    }
}
