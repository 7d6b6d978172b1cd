package dev.belfry.engine.querying.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.plan.Warehouse;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ColumnCheckPacksTest {
    private static final String SHOP = """
            create table customers(id integer);
            insert into customers values (1), (2);
            create table orders("order" integer, customer integer, state text, amount numeric(6, 2));
            insert into orders values (1, 1, 'new', 0), (2, 2, 'o''clock', 9.5), (2, 3, 'lost', 9.51), (3, null, null, null);
            """;

    @ParameterizedTest
    @EnumSource
    void eachPackFiresOnBadRows(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, SHOP)
                .monitors(
                        onOrders("null-rate", "column: customer, max_percent: 24.9"),
                        onOrders("duplicates", "column: order"),
                        onOrders("accepted-values", "column: state, values: [new, o'clock]"),
                        onOrders("range", "column: amount, min: 0, max: 9.5"),
                        use("duplicate-keys", "table: orders, columns: [order]"),
                        use("orphans", "table: orders, column: customer, parent: customers"),
                        use("matching-row-counts", "table: customers, other: orders"))) {
            assertThat(trial.results(Trial.NOON))
                    .containsExactlyInAnyOrder(
                            "m0 BREACH 25 critical",
                            "m1 BREACH 1 critical",
                            "m2 BREACH 1 critical",
                            "m3 BREACH 1 critical",
                            "m4 BREACH 1 critical",
                            "m5 BREACH 1 critical",
                            "m6 BREACH 2 critical");
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachPackIsQuietOnGoodRows(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, SHOP)
                .monitors(
                        onOrders("null-rate", "column: customer, max_percent: 25"),
                        onOrders("duplicates", "column: customer"),
                        onOrders("accepted-values", "column: customer, values: [1, 2, 3]"),
                        onOrders("range", "column: amount, min: -1, max: 9.51"),
                        use("duplicate-keys", "table: orders, columns: [order, customer]"),
                        use("orphans", "table: customers, column: id, parent: orders, parent_column: customer"),
                        use("matching-row-counts", "table: customers, other: orders, tolerance: 2"))) {
            assertThat(trial.results(Trial.NOON))
                    .containsExactlyInAnyOrder(
                            "m0 OK 25", "m1 OK 0", "m2 OK 0", "m3 OK 0", "m4 OK 0", "m5 OK 0", "m6 OK 2");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aNullAmongTheAcceptedValuesHidesNoOtherValue(Warehouse.Kind kind) {
        try (Trial trial = new Trial(kind, SHOP)
                .monitors(
                        onOrders("accepted-values", "column: customer, values: [1, 2, 3, null]"),
                        onOrders("accepted-values", "column: customer, values: [~, 1, 2]"),
                        onOrders("accepted-values", "column: customer, values: [null]"))) {
            assertThat(trial.results(Trial.NOON))
                    .containsExactlyInAnyOrder("m0 OK 0", "m1 BREACH 1 critical", "m2 BREACH 3 critical");
        }
    }

    private static String onOrders(String pack, String params) {
        return "which: {table: orders}, " + use(pack, params);
    }

    private static String use(String pack, String params) {
        return "use: checks/" + pack + ", with: {" + params + "}";
    }
}
