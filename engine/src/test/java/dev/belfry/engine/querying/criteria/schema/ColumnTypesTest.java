package dev.belfry.engine.querying.criteria.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.TestMariaDb;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.engine.querying.source.catalog.CatalogColumn;
import dev.belfry.engine.querying.source.catalog.Catalogs;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.TypeAliases;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColumnTypesTest {
    private static final String COMMON = "smallint; int; integer; bigint; decimal(10); numeric(10, 2); dec(5,1); real;"
            + " float; float(10); float(40); float4; float8; double precision; char(3); character(3); varchar(20);"
            + " character varying(20); text; boolean; bool; date; time; timestamp; timestamp(6); json; ";

    @Test
    void postgres() {
        String types =
                COMMON + "serial; bigserial; int2; int[]; integer[][]; text[]; varchar(9)[]; int array; jsonb; uuid;"
                        + " timestamp(3) with time zone; timestamptz(3); time(3) without time zone; time with time zone; bytea;"
                        + " bit(3); bit varying(8); interval; interval day to second; inet; money; mood; other.\"Size\"; float[]";
        try (Source source = TestSources.postgres("create type mood as enum ('ok'); create schema other;"
                + " create type other.\"Size\" as enum ('s'); " + table(types))) {
            assertAccepts(source, types);
        }
    }

    @Test
    void duckDb() {
        String types =
                COMMON + "tinyint; int1; long; hugeint; ubigint; uint32; string; blob; bytea; varbinary; datetime;"
                        + " timestamptz; timestamp_ms; timetz; interval; uuid; bit; int[]; text[]; int[3]; logical;"
                        + " struct(a integer, b varchar); map(varchar, integer); enum('a', 'b')";
        try (Source source = TestSources.duckdb(table(types))) {
            assertAccepts(source, types);
        }
    }

    @Test
    void mariaDb(@TempDir Path folder) throws Exception {
        String types =
                COMMON + "tinyint(1); mediumint; int(11); int unsigned; bigint(20) unsigned; int(5) zerofill; year;"
                        + " decimal(8,2) unsigned; datetime(6); tinytext; mediumtext; longtext; blob; longblob; binary(4);"
                        + " varbinary(9); bit(3); enum('a','b'); set('a','b'); nvarchar(5); double(8,2)";
        try (TestMariaDb server = new TestMariaDb(folder)) {
            server.execute("SET sql_mode = ''; " + table(types));
            try (Source source = TestSources.open(server.source("db"))) {
                assertAccepts(source, types);
            }
        }
    }

    @Test
    void snowflakesOneIntegerTypeAnswersToEveryIntegersName() {
        assertThat(List.of("int", "BIGINT", "byteint", "number", "decimal(38, 0)", "number(38)", "numeric"))
                .allMatch(type -> matches(Syntax.SNOWFLAKE, type, "NUMBER(38,0)"));
        assertThat(List.of("int", "number(38,0)", "text"))
                .noneMatch(type -> matches(Syntax.SNOWFLAKE, type, "NUMBER(10,2)"));
        assertThat(matches(Syntax.SNOWFLAKE, "TIMESTAMP_TZ(9)", "TIMESTAMPTZ")).isTrue();
        assertThat(matches(Syntax.SNOWFLAKE, "FLOAT", "DOUBLE")).isTrue();
        assertThat(matches(Syntax.SNOWFLAKE, "CHAR(3)", "VARCHAR(3)")).isTrue();
    }

    @Test
    void anotherTypeIsStillRefused() {
        assertThat(matches(Syntax.POSTGRES, "float", "float4")).isFalse();
        assertThat(matches(Syntax.DUCKDB, "float", "DOUBLE")).isFalse();
        assertThat(matches(Syntax.POSTGRES, "int", "_int4")).isFalse();
        assertThat(matches(Syntax.POSTGRES, "timestamp(3) with time zone", "timestamp"))
                .isFalse();
        assertThat(matches(Syntax.MYSQL, "int", "INTEGER UNSIGNED")).isFalse();
    }

    /** Both the type as it was declared, and as the database's catalog spells it. */
    private static void assertAccepts(Source source, String types) {
        List<String> declared = List.of(types.split("; "));
        List<Column> found = source.query("select * from t", 0, row -> {});
        var catalog = Catalogs.of(source).orElseThrow();
        List<CatalogColumn> listed = catalog.columns(catalog.tables(TableGlobs.ALL))
                .values()
                .iterator()
                .next();
        List<String> refused = new ArrayList<>();
        for (int i = 0; i < declared.size(); i++) {
            for (String spelling : List.of(declared.get(i), listed.get(i).type())) {
                if (!matches(source.dialect().syntax(), spelling, found.get(i).type())) {
                    refused.add(spelling + " for " + found.get(i).type());
                }
            }
        }
        assertThat(refused).isEmpty();
    }

    private static boolean matches(Syntax syntax, String required, String found) {
        return TypeMatch.matches(TypeAliases.resolve(syntax, required), found, "");
    }

    private static String table(String types) {
        String[] each = types.split("; ", -1);
        return IntStream.range(0, each.length)
                .mapToObj(i -> "c" + i + " " + each[i])
                .collect(Collectors.joining(", ", "create table t (", ")"));
    }
}
