package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse.Kind;
import dev.belfry.engine.querying.verdict.Memory;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SchemaTest {
    private static final String ORDERS =
            "create table orders(id integer, note varchar, total decimal(10, 2), at_time timestamptz, paid boolean)";
    private static final String NOON = "2024-03-01 12:00";

    @ParameterizedTest
    @EnumSource
    void aChangeIsABreachUntilItIsAccepted(Kind kind) {
        try (var orders = new Chronicle(kind, ORDERS, "which: {table: orders}, what: {schema: unchanged}")) {
            assertThat(orders.at(NOON)).containsExactly("OK 0");
            orders.execute("alter table orders add column extra date");
            orders.execute("alter table orders drop column paid");
            orders.execute("alter table orders alter column id type bigint");
            orders.execute("alter table orders alter column total type decimal(10, 0)");
            assertThat(orders.at(NOON)).containsExactly("BREACH 4");
            assertThat(orders.evidence(NOON).message()).containsIgnoringCase("extra (date) was added");
            assertThat(orders.evidence(NOON).tables().get(0).rows())
                    .extracting(row -> row.get(0))
                    .containsExactly("id", "paid", "total", "extra");

            orders.memory = new Memory(null, Map.of(), Set.of(), orders.memory.observed(), orders.memory.observed());
            assertThat(orders.at(NOON)).containsExactly("OK 0");
        }
    }

    @Test
    void aCompatibleSchemaTakesInAnAddedColumnAndThenMissesIt() {
        try (var orders = new Chronicle(Kind.DUCKDB, ORDERS, "which: {table: orders}, what: {schema: compatible}")) {
            assertThat(orders.at(NOON)).containsExactly("OK 0");
            orders.execute("alter table orders add column extra date");
            assertThat(orders.at(NOON)).containsExactly("OK 0");
            orders.execute("alter table orders drop column extra");
            assertThat(orders.at(NOON)).containsExactly("BREACH 1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void requiredTypesMayBeSpelledAsAnyDatabaseSpellsThem(Kind kind) {
        String rule = "which: {table: orders}, what: {schema: {%s}}";
        String right = "ID: int, note: text, total: 'numeric(10, 2)', at_time: timestamp with time zone, paid: bool";
        try (var orders = new Chronicle(kind, ORDERS, rule.formatted(right))) {
            assertThat(orders.at(NOON)).containsExactly("OK 0");
            assertThat(orders.rule(rule.formatted("id: number, total: decimal, at_time: timestamp"))
                            .at(NOON))
                    .containsExactly("OK 0");
            assertThat(orders.rule(rule.formatted("id: bigint, total: 'decimal(12,2)', gone: text"))
                            .at(NOON))
                    .containsExactly("BREACH 3");
        }
    }
}
