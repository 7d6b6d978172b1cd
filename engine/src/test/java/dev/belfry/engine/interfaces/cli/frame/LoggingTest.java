package dev.belfry.engine.interfaces.cli.frame;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LoggingTest {
    private static final Logger LOG = LoggerFactory.getLogger(LoggingTest.class);
    private static final String SECRET = "pass\"word";

    private final StringWriter log = new StringWriter();

    @AfterEach
    void stopListening() {
        Logging.start(
                "plain", "warn", UnaryOperator.identity(), new PrintWriter(System.err, true, StandardCharsets.UTF_8));
    }

    @Test
    void jsonMasksASecretInTheMessageAndInTheException() throws IOException {
        start("json");
        LOG.warn("login with {}", SECRET, new IllegalStateException("bad " + SECRET));

        JsonNode line = new ObjectMapper().readTree(log.toString());
        assertThat(line.get("message").asText()).isEqualTo("login with ***");
        assertThat(line.get("error").asText()).contains("bad ***");
        assertThat(log.toString()).hasLineCount(1);
    }

    @Test
    void textFromOutsideCannotForgeALine() {
        start("plain");
        LOG.info("key {}", "a\nERROR forged");

        assertThat(log.toString()).matches("\\S+Z INFO  key a ERROR forged\n");
    }

    @Test
    void librariesSpeakOnlyToWarnAndAreMaskedToo() {
        start("plain");
        LoggerFactory.getLogger("org.quartz.Core").info("started");
        java.util.logging.Logger.getLogger("com.acme.Driver").warning("refused " + SECRET);

        assertThat(log.toString()).hasLineCount(1).endsWith("WARN  refused ***\n");
    }

    private void start(String format) {
        Logging.start(format, "info", text -> text.replace(SECRET, "***"), new PrintWriter(log));
    }
}
