package dev.belfry.engine.querying.source.files.format;

import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.text.Line;
import dev.belfry.engine.querying.source.files.text.Lines;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** RFC 5424, RFC 3164, and rsyslog's default, which is RFC 3164 with an ISO time. */
final class SyslogLayout implements Layout {
    private static final String ISO_TIME =
            "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?(?:Z|[-+]\\d\\d:?\\d\\d)?";
    private static final String STRUCTURED_DATA = "(?:\\[(?:[^]\"]++|\"(?:[^\"\\\\]++|\\\\.)*+\")*+])++";

    /** The groups of both are the columns, in order. */
    private static final Pattern RFC_5424 = Pattern.compile("(?s)(?:<\\d{1,3}>)?1 (-|" + ISO_TIME
            + ") (\\S++) (\\S++) (?:(\\d{1,18})|\\S++) \\S++ (?:-|" + STRUCTURED_DATA + ")(?: \\x{FEFF}?(.*+))?");

    private static final Pattern RFC_3164 = Pattern.compile("(?s)(?:<\\d{1,3}>)?(" + YearlessTime.SHAPE + "|" + ISO_TIME
            + ") ++(?:([^ \\[]++)(?<!:) ++)?(?:([^ \\[:]++|[^\\[:]{1,64}+(?=\\[\\d))(?:\\[(\\d{1,18})])?: ?)?(.*+)");

    private final Matcher old = RFC_3164.matcher("");
    private final Matcher modern = RFC_5424.matcher("");
    private final YearlessTime years;
    private final RowSink row;
    private final int[] columns;

    SyslogLayout(Instant written, RowSink row) throws BadFile {
        this.years = new YearlessTime(written);
        this.row = row;
        this.columns = new int[] {
            row.column("time", Holds.TIMES),
            row.column("host", Holds.TEXT),
            row.column("program", Holds.TEXT),
            row.column("pid", Holds.INTEGERS),
            row.column("message", Holds.TEXT)
        };
    }

    @Override
    public Outcome read(Line line, Lines rest) {
        Matcher fields = old.reset(line.text()).matches()
                ? old
                : modern.reset(line.text()).matches() ? modern : null;
        if (fields == null) {
            return Outcome.isNot("a syslog line", line);
        }
        for (int i = 0; i < columns.length; i++) {
            String field = fields.group(i + 1);
            if (field != null && !field.equals("-")) {
                row.set(columns[i], i == 0 ? years.withYear(field) : field.stripTrailing());
            }
        }
        return Outcome.ROW;
    }
}
