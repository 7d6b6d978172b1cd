package dev.belfry.engine.interfaces.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Runs commands in this JVM, on the files of one folder. */
public final class Cli {
    static final Instant NOW = Instant.parse("2024-03-01T12:00:00Z");

    public record Ran(Exit exit, String out, String err) {
        public JsonNode json() {
            try {
                return new ObjectMapper().readTree(out);
            } catch (IOException e) {
                throw new AssertionError("no JSON in: " + this, e);
            }
        }
    }

    private UnaryOperator<String> answer = asked -> "";
    private Instant now = NOW;
    private final Path home;
    private final Map<String, String> environment = new HashMap<>();

    public Cli(Path home) {
        this.home = home;
        environment.put("BELFRY_CONFIG", home.resolve("belfry.yaml").toString());
    }

    Cli file(String name, String text) {
        try {
            Files.createDirectories(home.resolve(name).getParent());
            Files.writeString(home.resolve(name), text);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Cli at(Instant instant) {
        now = instant;
        return this;
    }

    Cli variable(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** @param answer gets what was printed so far, and gives the line that is typed */
    Cli answering(UnaryOperator<String> answer) {
        this.answer = answer;
        return this;
    }

    public Ran run(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal =
                new Terminal(new PrintWriter(out), new PrintWriter(err), () -> answer.apply(err.toString()));
        Exit exit = new Belfry(terminal, environment, InstantSource.fixed(now)).run(args);
        return new Ran(exit, out.toString(), err.toString());
    }
}
