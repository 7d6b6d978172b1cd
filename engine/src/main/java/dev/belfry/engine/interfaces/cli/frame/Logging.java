package dev.belfry.engine.interfaces.cli.frame;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.jul.LevelChangePropagator;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.spi.LifeCycle;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Sets Logback up in code, which starts much sooner than a file of XML. */
public final class Logging extends ContextAwareBase implements Configurator {
    /** Their failures reach us as exceptions, so their own lines would only repeat them. */
    private static final List<String> SILENT = List.of(
            "com.zaxxer.hikari", "net.snowflake", "org.postgresql", "org.mariadb", "org.flywaydb", "org.quartz");

    /** Logback calls this at its first use, in place of its default of printing everything to standard output. */
    @Override
    public ExecutionStatus configure(LoggerContext logback) {
        PrintWriter err = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
        route(logback, Level.WARN, new LogLines(false, false, UnaryOperator.identity(), err));
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    public static void start(String format, String level, UnaryOperator<String> scrub, PrintWriter err) {
        LoggerContext logback = (LoggerContext) LoggerFactory.getILoggerFactory();
        logback.reset();
        logback.addListener(started(new LevelChangePropagator(), logback));
        route(logback, Level.valueOf(level), new LogLines(format.equals("json"), level.equals("debug"), scrub, err));
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
    }

    /** Libraries never log below info, where they print what they send and receive. */
    private static void route(LoggerContext logback, Level level, LogLines lines) {
        boolean debug = level.equals(Level.DEBUG);
        Level quiet = level.isGreaterOrEqual(Level.WARN) ? level : Level.WARN;
        logback.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(debug ? Level.INFO : quiet);
        SILENT.forEach(name -> logback.getLogger(name).setLevel(debug ? Level.INFO : Level.OFF));
        logback.getLogger(LogLines.OURS).setLevel(level);
        logback.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(started(lines, logback));
    }

    private static <T extends ContextAwareBase & LifeCycle> T started(T part, LoggerContext logback) {
        part.setContext(logback);
        part.start();
        return part;
    }
}
