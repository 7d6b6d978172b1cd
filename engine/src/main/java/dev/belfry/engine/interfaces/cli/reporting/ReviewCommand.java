package dev.belfry.engine.interfaces.cli.reporting;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.SpanOptions;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.interfaces.cli.frame.TitledTables;
import dev.belfry.engine.querying.report.Review;
import dev.belfry.engine.support.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code belfry review}: who was paged, by what and when, and what they made of it. */
public final class ReviewCommand implements Subcommand {
    @Mixin
    private SpanOptions span = new SpanOptions();

    @Option(names = "--team", paramLabel = "NAME", description = "Only this team's monitors.")
    private @Nullable String team;

    /** Asks the running daemon. */
    static Review fetch(Context context, @Nullable String team, Instant from, Instant to, @Nullable ZoneId zone) {
        String query = "?from=" + Words.inUrl(from.toString()) + "&to=" + Words.inUrl(to.toString())
                + (team == null ? "" : "&team=" + Words.inUrl(team))
                + (zone == null ? "" : "&timezone=" + Words.inUrl(zone.getId()));
        try {
            return DaemonClient.as(new DaemonClient(context).get("/review" + query), Review.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Exit run(Context context) {
        Review review = fetch(context, team, span.from(context), span.to(context), null);
        context.show(review, terminal -> print(review, terminal));
        return Exit.FINE;
    }

    private static void print(Review review, Terminal terminal) {
        String from = Words.time(review.from(), ZoneOffset.UTC);
        terminal.print("From %s to %s: %s.".formatted(from, Words.time(review.to(), ZoneOffset.UTC), review.finding()));
        TitledTables.print(review.tables(), terminal);
        review.monitors().stream()
                .filter(monitor -> monitor.figures().pages() > 1 && !Fault.isFault(monitor.name()))
                .findFirst()
                .ifPresent(noisiest -> {
                    terminal.print("");
                    terminal.print("Times are medians. To quiet the noisiest monitor: belfry tune " + noisiest.name());
                });
    }
}
