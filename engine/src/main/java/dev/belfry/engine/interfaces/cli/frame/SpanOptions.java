package dev.belfry.engine.interfaces.cli.frame;

import dev.belfry.engine.alerting.replay.ReplayTimes;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The arguments that pick a stretch of the past. */
public final class SpanOptions {
    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "The start, or how long before the end, such as 30d. Default: 7d.")
    private String from = "7d";

    @Option(names = "--to", paramLabel = "TIME", description = "The end. Default: now.")
    private @Nullable Instant to;

    public Instant from(Context context) {
        return start(from, to(context), context);
    }

    /** @param from a time, or how long before the end */
    public static Instant start(String from, Instant end, Context context) {
        try {
            boolean isLength = ReplayTimes.isBareDistance(from.strip());
            return isLength ? end.minus(Times.duration(from)) : Times.instant(from, context.now());
        } catch (TypeConversionException e) {
            throw CommandException.badUsage("--from: " + e.getMessage());
        }
    }

    public Instant to(Context context) {
        return context.orNow(to);
    }
}
