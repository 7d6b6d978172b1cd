package dev.belfry.engine.querying.source.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.config.SourceConfig.FileTable.Format;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Garbled lines never crash or hang a format: each gives a row or is left out, and the good lines around it stay. */
class GarbledLogsTest extends FileSourceFixture {
    private static final int LINES = Integer.getInteger("belfry.garbled", 10_000);
    private static final String AWKWARD = "\"\"\\\\  [][]{}<>=:,-./019\t\0\u001e\u001f\u0085\u00ff\u00c3";

    static Stream<List<String>> samples() {
        return Stream.of(
                List.of(
                        "COMBINED",
                        "192.0.2.7 - jo [13/Mar/2024:12:30:05 +0100] \"GET /a HTTP/1.1\" 503 51 \"-\" \"a \\\"b\\\"\""),
                List.of("SYSLOG", "<34>Feb 29 22:14:15 web1 sshd[7]: closed"),
                List.of("SYSLOG", "<165>1 2024-03-13T22:14:15.003+01:00 web3 app 77 ID47 [a@1 x=\"q\\\"]\"] event"),
                List.of("LOGFMT", "a=1 b=\"x\\u00e9\\n\" c"),
                List.of("JSONL", "{\"a\":1.5e3,\"b\":{\"c\":[\"\\ud83d\\ude00\",null]}}"),
                List.of("CSV", "1,\"x,\"\"y\"\"\",z"),
                List.of("LINES", "any text"),
                List.of("", "Mar 13 11:30:00 ERROR lost"));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void aGarbledLineHarmsNoOther(List<String> formatAndLine) throws IOException {
        String format = formatAndLine.get(0);
        String good = formatAndLine.get(1);
        Random random = new Random(good.hashCode());
        StringBuilder text = new StringBuilder(format.equals("CSV") ? "a,b,c\n" + (good + "\n").repeat(100) : "");
        boolean hasKeys = format.equals("LOGFMT") || format.equals("JSONL");
        for (int i = 0; i < LINES; i++) {
            // Each garbled key is a column, and a table has at most 1,000.
            String line = hasKeys
                    ? good.substring(0, 4) + garble(good.substring(4), random, false)
                    : garble(good, random, true);
            text.append(good)
                    .append('\n')
                    .append(good)
                    .append('\n')
                    .append(line)
                    .append('\n');
        }
        Files.writeString(
                home.resolve("app.log"),
                text,
                format.equals("CSV") ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1);
        if (format.isEmpty()) {
            openWithPattern("app.log", "(?<ts>\\w+ +\\d+ \\S+) (?<level>[A-Z]+) (?<message>.*)");
        } else {
            open("app.log", Format.valueOf(format));
        }
        // An open quote in CSV rightly takes the lines up to the next quote.
        int fewest = format.equals("CSV") ? LINES : 2 * LINES;
        assertThat(Integer.parseInt(query("SELECT count(*) FROM app").get(0))).isBetween(fewest, 3 * LINES + 100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"COMBINED", "SYSLOG", "LOGFMT", "JSONL", "CSV"})
    void aLongRunOfOnePieceTakesLinearTime(String format) throws IOException {
        StringBuilder text = new StringBuilder("a,b\n");
        for (String start : List.of(
                "",
                "a=\"",
                "{\"a\":",
                "Mar 13 11:30:00 ",
                "<1>1 - h p - - [",
                "h - - [13/Mar/2024:12:30:05 +0100] \"")) {
            for (String piece : List.of("\\\"", "\"", "[", " ", "a ", "][", "\\")) {
                text.append(start).append(piece.repeat(100_000)).append('\n');
            }
        }
        write("app.log", text + "a\",\"b\n".repeat(format.equals("CSV") ? 100_000 : 0));
        open("app.log", Format.valueOf(format));
        try {
            assertThat(query("SELECT count(*) FROM app")).hasSize(1);
        } catch (SourceException e) {
            assertThat(e).hasMessageContaining("most of its lines");
        }
    }

    private static String garble(String line, Random random, boolean repeatedly) {
        StringBuilder text = new StringBuilder(line);
        for (int edits = repeatedly ? 1 + random.nextInt(4) : 1; edits > 0 && !text.isEmpty(); edits--) {
            int at = random.nextInt(text.length());
            char awkward = AWKWARD.charAt(random.nextInt(AWKWARD.length()));
            switch (random.nextInt(5)) {
                case 0 -> text.setLength(at);
                case 1 -> text.delete(at, at + 1 + random.nextInt(8));
                case 2 -> text.insert(at, awkward);
                case 3 -> text.setCharAt(at, awkward);
                default -> text.insert(at, text.substring(at, Math.min(text.length(), at + 3)));
            }
        }
        return text.toString();
    }
}
