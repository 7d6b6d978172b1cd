package dev.belfry.engine.interfaces.cli.oncall;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.alerting.daemon.view.AlertView;
import dev.belfry.engine.alerting.daemon.view.Status;
import dev.belfry.engine.interfaces.cli.client.DaemonClient;
import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.time.Durations;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;

public final class StatusCommand implements Subcommand {
    private static final int MOST_LATE = 10;

    @Mixin
    private AlertOptions picked = new AlertOptions();

    @Override
    public Exit run(Context context) throws IOException {
        var daemon = new DaemonClient(context);
        JsonNode open = daemon.get("/alerts" + picked.query());
        List<AlertView> alerts = DaemonClient.listOf(open, AlertView.class);
        if (alerts.isEmpty() && picked.monitor != null) {
            // This refuses a mistyped name, which must not pass for a monitor that is fine.
            daemon.get("/monitors/" + Words.inUrl(picked.monitor) + "/why?limit=1");
        }
        Status status = DaemonClient.as(daemon.get("/status"), Status.class);
        Terminal terminal = context.terminal();
        context.show(open, out -> {
            if (alerts.isEmpty()) {
                out.print("Nothing is firing. Monitors in force: " + status.monitors() + ".");
            } else {
                out.print(table(
                        alerts, status.sources().size() > 1, context.clock().instant()));
            }
        });
        troubles(status).forEach(terminal::note);
        status.late().stream()
                .filter(late -> picked.monitor == null || picked.monitor.equals(late.monitor()))
                .sorted(Comparator.comparing(late -> -late.seconds()))
                .limit(MOST_LATE)
                .forEach(late -> terminal.note("the rows of %s on %s have come up to %s late"
                        .formatted(
                                late.monitor(), late.source(), Durations.format(Duration.ofSeconds(late.seconds())))));
        return Exit.of(status.anyBroken(), alerts.stream().anyMatch(alert -> alert.state() != AlertView.State.PENDING));
    }

    private static AlignedTable table(List<AlertView> alerts, boolean severalSources, Instant now) {
        AlignedTable table = new AlignedTable("STATE", "SEVERITY", "MONITOR", "SOURCE", "KEY", "FOR", "MESSAGE");
        for (AlertView alert : alerts) {
            table.row(
                    alert.state(),
                    alert.severity(),
                    alert.monitor(),
                    severalSources ? alert.source() : null,
                    alert.key(),
                    Durations.format(Duration.between(alert.since(), now).abs().truncatedTo(ChronoUnit.SECONDS)),
                    alert.message());
            remark(alert).ifPresent(table::remark);
        }
        return table;
    }

    private static Optional<String> remark(AlertView alert) {
        String acknowledged = alert.acknowledgedBy() == null ? null : "acknowledged by " + alert.acknowledgedBy();
        return Stream.of(alert.muted(), acknowledged)
                .filter(Objects::nonNull)
                .reduce((first, second) -> first + "; " + second)
                .or(() -> alert.undelivered().isEmpty() ? Optional.empty() : Optional.of(alert.toldInWords()));
    }

    private static List<String> troubles(Status status) {
        List<String> lines = new ArrayList<>(status.ruleErrors());
        for (Status.SourceHealth source : status.sources()) {
            if (source.error() != null) {
                lines.add("source " + source.name() + " is down: " + source.error());
            } else if (source.monitors() > 0 && source.evaluatedAt() == null) {
                lines.add("source " + source.name() + " has not been evaluated yet");
            }
        }
        status.failing().forEach(one -> lines.add(one.id() + " fails: " + one.cause()));
        status.delayed().forEach(one -> lines.add(one.id() + " is being tried again: " + one.cause()));
        status.destinations().stream()
                .filter(backlog -> backlog.lastError() != null)
                .forEach(backlog -> lines.add("destination %s has %s queued and %s rejected: %s"
                        .formatted(backlog.destination(), backlog.queued(), backlog.failed(), backlog.lastError())));
        return lines;
    }
}
