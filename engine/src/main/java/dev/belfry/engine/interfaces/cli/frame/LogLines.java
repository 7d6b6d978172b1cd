package dev.belfry.engine.interfaces.cli.frame;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Writes log events, plain or as JSON. Secrets are masked first, since escaping could disguise them. */
final class LogLines extends AppenderBase<ILoggingEvent> {
    static final String OURS = "dev.belfry";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final boolean json;
    private final boolean libraryTraces;
    private final UnaryOperator<String> scrub;
    private final PrintWriter err;

    LogLines(boolean json, boolean libraryTraces, UnaryOperator<String> scrub, PrintWriter err) {
        this.json = json;
        this.libraryTraces = libraryTraces;
        this.scrub = scrub;
        this.err = err;
    }

    @Override
    protected void append(ILoggingEvent event) {
        String message = scrub.apply(Objects.toString(event.getFormattedMessage(), ""));
        String error = scrub.apply(error(event));
        err.print(json ? json(event, message, error) : plain(event, message, error));
        err.flush();
    }

    private String error(ILoggingEvent event) {
        IThrowableProxy thrown = event.getThrowableProxy();
        if (thrown == null) {
            return "";
        }
        return libraryTraces || event.getLoggerName().startsWith(OURS)
                ? ThrowableProxyUtil.asString(thrown)
                : thrown.getClassName() + ": " + thrown.getMessage();
    }

    private static String plain(ILoggingEvent event, String message, String error) {
        return "%s %-5s %s\n".formatted(TIME.format(event.getInstant()), event.getLevel(), Terminal.harmless(message))
                + error.lines()
                        .map(line -> "  " + Terminal.harmless(line) + "\n")
                        .collect(Collectors.joining());
    }

    private static String json(ILoggingEvent event, String message, String error) {
        ObjectNode line = JsonNodeFactory.instance
                .objectNode()
                .put("time", TIME.format(event.getInstant()))
                .put("level", event.getLevel().toString())
                .put("logger", event.getLoggerName())
                .put("message", message);
        return (error.isEmpty() ? line : line.put("error", error)) + "\n";
    }
}
