package dev.belfry.engine.interfaces.cli.operating;

import dev.belfry.engine.alerting.daemon.Daemon;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Logging;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.interfaces.demo.Demo;
import dev.belfry.engine.interfaces.demo.Ticker;
import dev.belfry.engine.interfaces.web.WebServer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Option;

public final class DemoCommand implements Subcommand {
    private static final Duration PACE = Duration.ofMillis(500);

    @Option(
            names = "--for",
            paramLabel = "DURATION",
            description = "Stop after showing live alerts for this long. Default: run until stopped.")
    private Duration length = ChronoUnit.CENTURIES.getDuration();

    @Override
    public Exit run(Context context) throws IOException, InterruptedException {
        var signals = Signals.listen();
        Terminal terminal = context.terminal();
        Logging.start("plain", "error", context::scrub, terminal.err());
        terminal.note("Generating pipeline logs, and running Belfry over their past...");
        try (var demo = new Demo(context.clock().instant())) {
            demo.livePast(context.clock().instant());
            try (var daemon = new Daemon(demo.config());
                    var web = new WebServer(daemon)) {
                var ticker = new Ticker(Views.of(daemon.engine(), Caller.OPERATOR));
                demo.log(context.clock().instant());
                daemon.start();
                terminal.print("");
                terminal.print(
                        "  Console:  " + demo.config().web().get().url() + web.loginPath("you", Duration.ofDays(7)));
                terminal.print("  Rules:    " + demo.config().rules() + "  (edit them, and Belfry follows)");
                terminal.print("  Try:      belfry tune api-slow -c "
                        + demo.config().home().resolve("belfry.yaml"));
                terminal.print("");
                terminal.print("Notifications, as on-call would get them. Times are UTC. Ctrl-C stops the demo.");
                Instant end = context.clock().instant().plus(length);
                while (context.clock().instant().isBefore(end) && signals.next(PACE) != Signals.Order.STOP) {
                    demo.log(context.clock().instant());
                    ticker.news().forEach(terminal::print);
                    terminal.out().flush();
                }
            }
        }
        return Exit.FINE;
    }
}
