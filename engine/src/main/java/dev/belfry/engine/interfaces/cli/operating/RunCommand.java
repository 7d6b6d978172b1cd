package dev.belfry.engine.interfaces.cli.operating;

import dev.belfry.engine.alerting.daemon.Daemon;
import dev.belfry.engine.alerting.daemon.Engine;
import dev.belfry.engine.alerting.daemon.health.Systemd;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.web.WebServer;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.ProblemsException;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

public final class RunCommand implements Subcommand {
    private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

    @Override
    public Exit run(Context context) throws IOException, InterruptedException {
        requireRunnable(context.config());
        var signals = Signals.listen();
        var systemd = new Systemd(context.environment(), context.clock());
        Running running = Running.start(context.config());
        while (serve(running, context, signals, systemd)) {
            LOG.info("starting again with the changed configuration");
            running = startOrGoBack(context.config(), running.config());
        }

        LOG.info("stopped");
        return Exit.FINE;
    }

    private record Running(Config config, Daemon daemon, WebServer web) implements AutoCloseable {
        static Running start(Config config) throws IOException {
            var daemon = new Daemon(config);
            WebServer web = null;
            try {
                web = new WebServer(daemon);
                daemon.start();
            } catch (IOException | RuntimeException e) {
                Optional.ofNullable(web).ifPresent(WebServer::close);
                daemon.close();
                throw e;
            }
            LOG.info("ready, and listening on {}:{}", config.web().get().host(), web.port());
            return new Running(config, daemon, web);
        }

        @Override
        public void close() {
            try (daemon) {
                web.close();
            }
        }
    }

    private static Running startOrGoBack(Config changed, Config former) throws IOException {
        try {
            return Running.start(changed);
        } catch (IOException | RuntimeException e) {
            LOG.error("the changed configuration cannot start, so the former one stays: {}", e.getMessage());
            Running back = Running.start(former);
            back.daemon().engine().setConfigRefused(true);
            return back;
        }
    }

    /** @return true to start again with a changed configuration */
    private static boolean serve(Running running, Context context, Signals signals, Systemd systemd)
            throws InterruptedException {
        Daemon daemon = running.daemon();
        File file = context.configFile().toFile();
        long lastSeen = file.lastModified();
        try (running) {
            systemd.ready();
            while (true) {
                Signals.Order order = signals.next(Duration.ofSeconds(1));
                long before = lastSeen;
                lastSeen = file.lastModified();
                if (order == Signals.Order.NONE && lastSeen != before) {
                    LOG.info(
                            "{} has changed; to put it in force, run: kill -HUP {}",
                            file,
                            ProcessHandle.current().pid());
                }
                if (order == Signals.Order.STOP) {
                    systemd.stopping();
                    return false;
                } else if (order == Signals.Order.RELOAD) {
                    if (hasChanged(daemon.engine(), context)) {
                        return true;
                    }
                    LOG.info("keeping the configuration, and reading the rule files again");
                    daemon.reload();
                } else if (daemon.engine().health().stall().isEmpty()) {
                    systemd.alive();
                }
            }
        }
    }

    private static boolean hasChanged(Engine engine, Context context) {
        try {
            context.rereadConfig(fresh -> {
                requireRunnable(fresh);
                List<String> causes = fresh.equals(engine.config()) ? List.of() : engine.whatWouldStop(fresh);
                if (!causes.isEmpty()) {
                    throw CommandException.badUsage("it would stop monitors that are running; change their rules too:\n"
                            + String.join("\n", causes));
                }
            });
            engine.setConfigRefused(false);
            return !context.config().equals(engine.config());
        } catch (ProblemsException | CommandException e) {
            LOG.error("the configuration stays as it was: {}", e.getMessage());
            engine.setConfigRefused(true);
            return false;
        }
    }

    private static void requireRunnable(Config config) {
        if (config.operators().isEmpty()) {
            throw CommandException.badUsage(
                    "run needs someone to tell when Belfry itself is in trouble; add a line such as \"operators: [DESTINATION]\" to the configuration");
        }
        Daemon.requireComplete(config);
    }
}
