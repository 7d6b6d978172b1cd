package dev.belfry.engine.querying.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.engine.querying.source.Column.Kind;
import dev.belfry.engine.querying.source.databases.Databases;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No emulator runs these warehouses' SQL, so sqlglot parses it. That checks its syntax, and nothing else. */
class WarehouseSyntaxTest {
    private static final Path SQLGLOT = Path.of("/usr/lib/python3/dist-packages/sqlglot");
    private static final String PARSE =
            "import sys, sqlglot; print(len(sqlglot.parse(sys.stdin.buffer.read().decode(), read=sys.argv[1])))";

    @ParameterizedTest
    @EnumSource(names = {"SNOWFLAKE", "BIGQUERY"})
    void everyPieceOfTheDialectParses(Syntax syntax) throws IOException {
        assumeTrue(
                Files.exists(SQLGLOT) || "true".equals(System.getenv("CI")),
                "sqlglot is not installed (apt-get install python3-sqlglot)");
        List<String> statements = statements(Databases.dialect(syntax));
        Process parser = new ProcessBuilder(
                        "/usr/bin/python3", "-c", PARSE, syntax.name().toLowerCase(Locale.ROOT))
                .redirectErrorStream(true)
                .start();
        try (Writer input = parser.outputWriter(StandardCharsets.UTF_8)) {
            input.write(String.join(";\n", statements));
        }
        assertThat(parser.getInputStream())
                .asString(StandardCharsets.UTF_8)
                .isEqualToIgnoringNewLines(String.valueOf(statements.size()));
    }

    private static List<String> statements(Dialect dialect) {
        List<Column> columns = Stream.of(Kind.values())
                .map(kind -> new Column(kind + " column", "", kind))
                .toList();
        List<Object> values = List.of(
                "it's \\ \n",
                new BigDecimal("-1.5"),
                Double.NEGATIVE_INFINITY,
                true,
                Instant.EPOCH,
                LocalDate.EPOCH.atStartOfDay(),
                LocalDate.EPOCH,
                "{}");
        String buckets = Stream.of(Kind.INSTANT, Kind.WALL_CLOCK, Kind.DATE)
                .map(kind -> dialect.floorDiv(dialect.epochMicros("ended", kind), 60_000_000))
                .collect(Collectors.joining(", "));
        return List.of(
                dialect.inlineRows(columns, List.of(values, Collections.nCopies(values.size(), null))),
                dialect.inlineRows(columns, List.of()),
                dialect.limit(
                        "SELECT " + buckets + ", " + dialect.countIf("failed") + " FROM runs GROUP BY 1, 2, 3", 10));
    }
}
