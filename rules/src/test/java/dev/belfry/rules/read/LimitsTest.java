package dev.belfry.rules.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sources: {%s} | s%d: {type: duckdb} | 10000
            destinations: {%s} | d%d: {type: log} | 10000
            teams: {%s} | t%d: {sources: [], destinations: []} | 10000
            rule_tables: {%s} | t%d: {} | 1000
            teams: {a: {sources: [], destinations: [], members: [%s]}} | group%d | 10000
            teams: {a: {destinations: [], sources: [%s]}} | s%d* | 1000
            web: {admins: [%s]} | group%d | 10000
            sources: {a: {type: duckdb, tables: {%s}}} | t%d: a.csv | 10000
            """)
    void theConfigurationRefusesOneMore(String around, String item, int limit) {
        assertThatThrownBy(() -> Estate.config(around.formatted(items(item, limit + 1)), Map.of()))
                .hasMessageEndingWith(String.format(Locale.ROOT, "and the limit is %,d", limit));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            which: {tables: [%s]} // what: {watch: schema} | 1000
            which: {tables: '*', except: [%s]} // what: {watch: schema} | 1000
            which: {by: [%s]} // what: {sql: x} | 1000
            explain: [%s] // what: {measure: count(*), above: 1} | 20
            """)
    void aMonitorTakesItsLimitAndRefusesOneMore(String keys, int limit) {
        String around = keys.replace(" // ", "\n");
        assertThat(Estate.problems(Estate.file(around.formatted(items("c%d", limit)))))
                .isEmpty();
        assertThat(Estate.problems(Estate.file(around.formatted(items("c%d", limit + 1)))))
                .singleElement()
                .asString()
                .contains("and the limit is");
    }

    @Test
    void aValueOfManyLinesHasTheLimitOfALine() {
        assertThat(Estate.problems(Estate.file("what:\n  sql: |\n" + "    a + a + a + a + a +\n".repeat(50_001))))
                .singleElement()
                .asString()
                .contains("longer than 1,000,000 characters");
    }

    @Test
    void aFolderThatIsTooLargeKeepsItsLastGoodRules(@TempDir Path folder) throws IOException {
        for (String name : List.of("a.yaml", "b.yaml", "c.yaml")) {
            Files.writeString(folder.resolve(name), "#".repeat(14_000_000));
        }

        Loaded loaded = Estate.READER.read(RuleFiles.scan(folder), Map.of("a.yaml", Estate.file("what: {sql: x}")));

        assertThat(loaded.errors()).singleElement().asString().contains("more than 40,000,000 characters");
        assertThat(loaded.rules().monitors()).hasSize(1);
    }

    private static String items(String item, int count) {
        return IntStream.range(0, count).mapToObj(item::formatted).collect(Collectors.joining(", "));
    }
}
