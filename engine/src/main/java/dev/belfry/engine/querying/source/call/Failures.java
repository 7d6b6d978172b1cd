package dev.belfry.engine.querying.source.call;

import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.SourceException.Kind;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Turns each failure into a message of one line, without secrets. */
public record Failures(UnaryOperator<String> scrub) {
    private static final int MAX_LENGTH = 1000;

    /** Echoes of the statement, and details that differ from one failure of it to the next. */
    private static final Pattern NOISE = Pattern.compile(
            "(?m)^ *(LINE \\d+:.*|\\^+ *|Position: \\d+)$|^ERROR: |\\(conn=-?\\d+\\) |; SQL statement:(?s:.*)|\\sCandidate functions:(?s:.*)");

    private static final Pattern SPACE = Pattern.compile("\\s+");

    public static SourceException late(Kind kind, String what, Duration timeout) {
        return new SourceException(
                kind,
                what + " within the source's timeout of " + ResultRow.spell(BigDecimal.valueOf(timeout.toMillis(), 3))
                        + "s");
    }

    public static SourceException tooManyRows(long maxRows) {
        return new SourceException(
                Kind.STATEMENT,
                String.format(Locale.ROOT, "the statement gives more than %,d rows, which is the limit", maxRows));
    }

    public SourceException unreachable(Throwable cause) {
        return of(Kind.UNREACHABLE, "cannot connect: ", cause);
    }

    public SourceException of(Kind kind, String lead, Throwable cause) {
        String said =
                scrub.apply(Objects.requireNonNullElse(cause.getMessage(), cause.toString()) + networkCause(cause));
        String line = SPACE.matcher(
                        NOISE.matcher(said).replaceAll("").replaceAll("(?<![.!])\n +(?=Hint: |Detail: )", ". "))
                .replaceAll(" ")
                .strip();
        return new SourceException(
                kind, lead + (line.length() > MAX_LENGTH ? line.substring(0, MAX_LENGTH) + "..." : line));
    }

    /** PostgreSQL's driver says no more than "The connection attempt failed". */
    private static String networkCause(Throwable failure) {
        return failure.getCause() instanceof IOException cause ? " (" + cause + ")" : "";
    }
}
