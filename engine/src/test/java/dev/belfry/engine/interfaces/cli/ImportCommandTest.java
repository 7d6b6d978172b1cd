package dev.belfry.engine.interfaces.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.querying.dbt.DbtProject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportCommandTest {
    private static final String ORDERS = "model.shop.orders";
    private static final String CUSTOMERS = "model.shop.customers";

    @TempDir
    Path home;

    private Cli cli;
    private final DbtProject project = new DbtProject().model("orders", "").model("customers", "");

    @BeforeEach
    void configure() {
        cli = new Cli(home).file("belfry.yaml", """
                sources: {db: {type: duckdb, init: setup.sql}}
                destinations: {team: {type: log}, chat: {type: log}}
                operators: [team]
                """).file("setup.sql", """
                create table customers as from (values (1, 'o''hara'), (2, ' '), (3, 'cy')) t(id, name);
                create table orders as from (values
                  (1, 1, 'new', 10, 'eu', timestamp '2024-03-01 11:30'),
                  (1, 2, 'lost', 0, 'eu', timestamp '2024-03-01 11:00'),
                  (1, 9, 'lost', -5, 'us', timestamp '2024-03-01 07:00'),
                  (2, null, null, null, 'us', timestamp '2024-03-01 06:00')
                ) t(id, customer_id, status, amount, region, loaded_at);
                create table "Orders V2" as select * from orders""");
    }

    @Test
    void dbtsOwnTestsFailAndWarnWhereTheyDoInDbt() {
        project.test("a", "not_null", "column_name: `id`", "", ORDERS)
                .test("b", "not_null", "column_name: `status`", "severity: `warn`", ORDERS)
                .test("c", "not_null", "column_name: `amount`", "where: `region = 'eu'`", ORDERS)
                .test("d", "not_null", "column_name: `customer_id`", "error_if: `>1`", ORDERS)
                .test("e", "unique", "column_name: `id`", "", ORDERS)
                // Two rows are extra, but dbt counts the one value that repeats.
                .test("f", "unique", "column_name: `id`", "warn_if: `>= 2`, error_if: `>5`", ORDERS)
                .test("g", "accepted_values", "column_name: `status`, values: [`new`]", "", ORDERS)
                .test(
                        "h",
                        "accepted_values",
                        "column_name: `status`, values: [`new`]",
                        "warn_if: `>1`, error_if: `>1`",
                        ORDERS)
                .test("i", "accepted_values", "column_name: `name`, values: [`o''hara`, ` `, `cy`]", "", CUSTOMERS)
                .test("j", "accepted_values", "column_name: `id`, values: [1, 2, 3], quote: false", "", CUSTOMERS)
                .test("k", "relationships", "column_name: `customer_id`, field: `id`", "", CUSTOMERS, ORDERS)
                .test(
                        "l",
                        "relationships",
                        "column_name: `id`, field: `customer_id`",
                        "where: `id > 0 -- all`",
                        ORDERS);
        assertThat(verdicts())
                .containsExactlyInAnyOrderEntriesOf(outcomes(
                        "orders-id-not-null: ok 0",
                        "orders-status-not-null: warning 1",
                        "orders-amount-not-null: ok 0",
                        "orders-customer-id-not-null: warning 1",
                        "orders-id-unique: critical 2",
                        "orders-id-unique-2: ok 1",
                        "orders-status-accepted-values: critical 2",
                        "orders-status-accepted-values-2: ok 1",
                        "customers-name-accepted-values: ok 0",
                        "customers-id-accepted-values: ok 0",
                        "orders-customer-id-relationships: critical 1",
                        "orders-id-relationships: ok 0"));
    }

    @Test
    void theCommonTestsOfDbtUtils() {
        utils("accepted_range", "column_name: `amount`, min_value: 0, max_value: 10");
        utils("accepted_range", "column_name: `amount`, min_value: 0, inclusive: false");
        utils("expression_is_true", "expression: `amount >= 0 or region = 'us'`");
        utils("expression_is_true", "column_name: `amount`, expression: `> 0`");
        utils("not_accepted_values", "column_name: `status`, values: [`lost`]");
        utils("unique_combination_of_columns", "combination_of_columns: [`id`, `region`]");
        utils("at_least_one", "column_name: `status`");
        utils("not_constant", "column_name: `id`, group_by_columns: [`region`]");
        utils("not_null_proportion", "column_name: `status`, at_least: 0.8");
        utils("recency", "field: `loaded_at`, datepart: `hour`, interval: 2, group_by_columns: [`region`]");
        project.test("x", "dbt_utils.not_empty_string", "column_name: `name`", "", CUSTOMERS)
                .test(
                        "y",
                        "dbt_utils.equal_rowcount",
                        "",
                        "fail_calc: `sum(coalesce(diff_count, 0))`",
                        CUSTOMERS,
                        ORDERS)
                .test(
                        "z",
                        "dbt_utils.relationships_where",
                        "column_name: `customer_id`, field: `id`, from_condition: `region = 'eu'`, to_condition: `id > 1`",
                        "",
                        CUSTOMERS,
                        ORDERS);
        assertThat(verdicts())
                .containsExactlyInAnyOrderEntriesOf(outcomes(
                        "orders-amount-accepted-range: critical 1",
                        "orders-amount-accepted-range-2: critical 2",
                        "orders-expression-is-true: ok 0",
                        "orders-amount-expression-is-true: critical 2",
                        "orders-status-not-accepted-values: critical 2",
                        "orders-unique-combination-of-columns: critical 1",
                        "orders-status-at-least-one: ok 3",
                        "orders-id-not-constant eu: critical 1",
                        "orders-id-not-constant us: ok 0",
                        "orders-status-not-null-proportion: critical 75",
                        "orders-recency eu: ok 1800",
                        "orders-recency us: critical 18000",
                        "customers-name-not-empty-string: critical 1",
                        "orders-equal-rowcount: critical 1",
                        "orders-customer-id-relationships-where: critical 1"));
    }

    @Test
    void sourcesKeepTheirLimitsFiltersAndTests() {
        String limits = "warn_after: {count: 90, period: `minute`}, error_after: {count: 1, period: `day`}";
        project.source("orders", "loaded_at_field: `loaded_at`, freshness: {filter: `region = 'us'`, " + limits + "}")
                .source("customers", "freshness: {warn_after: {count: null, period: null}, error_after: null}")
                .source(
                        "Orders V2",
                        "config: {loaded_at_query: `select min(loaded_at) from {{ this }}`, freshness: {" + limits
                                + "}}")
                .test(
                        "a",
                        "relationships",
                        "column_name: `customer_id`, field: `id`, model: `{{ get_where_subquery(source('app', 'orders')) }}`",
                        "",
                        "source.shop.app.orders",
                        "source.shop.app.customers");
        assertThat(verdicts())
                .containsExactlyInAnyOrderEntriesOf(outcomes(
                        "app-orders-fresh: warning 18000",
                        "app-orders-v2-fresh: warning 21600",
                        "app-orders-customer-id-relationships: critical 1"));
    }

    @Test
    void readsAsAPersonWouldWriteItAndNamesStayText() {
        project.node(
                        "groups",
                        "group",
                        "finance",
                        "owner: {name: `Finance`, email: [`a@example.com`, `b@example.com`]}")
                .model(
                        "orders.v2",
                        "name: `orders`, version: 2, group: `finance`, relation_name: `shop.main.\\`Orders V2\\``")
                .test("a", "unique", "column_name: `id`", "severity: `WARN`", "model.shop.orders.v2")
                .node(
                        "nodes",
                        "test",
                        "b",
                        "attached_node: `" + CUSTOMERS + "`, description: `Costs ${value}\\n- name: x # y`,"
                                + "test_metadata: {name: `not_null`, kwargs: {column_name: `id`}}",
                        CUSTOMERS);
        assertThat(imported("--warnings", "chat").out()).isEqualTo("""
                # The source freshness and tests of the dbt project shop, from `belfry import dbt`.
                defaults:
                  which:
                    source: db
                  who:
                    warning: [chat]
                    critical: [team]
                  every: 1h

                monitors:
                  # customers
                  - name: customers-id-not-null
                    which:
                      table: main.customers
                    what:
                      sql: id is null
                    summary: '${value} rows of customers have no id'
                    description: 'Costs $ {value} - name: x # y'

                  # orders.v2
                  - name: orders-v2-id-unique
                    which:
                      table: main."Orders V2"
                    what:
                      measure: count(id) - count(distinct id)
                      above: 0
                    severity: warning
                    summary: '${value} rows of orders.v2 repeat a value of id'
                    owner: Finance (a@example.com, b@example.com)
                """);
        assertThat(verdicts()).containsEntry("orders-v2-id-unique", "warning 2");
        assertThat(imported("--select", "cust*").out()).doesNotContain("orders");
        assertThat(imported("--select", "owner:Finance*").out()).contains("orders-v2-id-unique");
        assertThat(imported("--select", "main.orders*").out()).contains("orders-v2-id-unique");
    }

    @Test
    void listsWhatItLeftOutAndWhy() {
        project.model("inlined", "config: {materialized: `ephemeral`}")
                .model("off", "config: {enabled: false}")
                .source("orders", "freshness: {error_after: {count: 1, period: `day`}}")
                .test("a", "unique", "column_name: `id`", "", "model.shop.inlined")
                .test("b", "unique", "column_name: `id`", "", "model.shop.off")
                .test("c", "unique", "column_name: `id`", "enabled: false", ORDERS)
                .test("d", "accepted_values", "column_name: `id`, values: `{{ var('ids') }}`", "", ORDERS)
                .test("e", "not_null", "column_name: `id`", "error_if: `<5`", ORDERS)
                .test("f", "not_null", "column_name: `id`", "where: `id = 1; drop table orders`", ORDERS)
                .test("g", "not_null", "column_name: `id`", "where: `status = '${x}'`", ORDERS)
                .test("h", "dbt_utils.sequential_values", "column_name: `id`", "", ORDERS)
                .test("i", "dbt_utils.expression_is_true", "expression: `id > 0`, condition: `true`", "", ORDERS)
                .test("j", "not_null", "column_name: `id`", "fail_calc: `sum(amount)`", ORDERS)
                .node("nodes", "test", "k", "", ORDERS)
                .node(
                        "nodes",
                        "test",
                        "l",
                        "test_metadata: {name: `unique`}, depends_on: {macros: [`macro.shop.test_unique`], nodes: [`"
                                + ORDERS + "`]}");
        Cli.Ran ran = imported();
        assertThat(ran.err()).isEqualTo("""
                Left out freshness of app.orders: it has no loaded_at_field; a monitor with `watch` needs none
                Left out a: inlined is ephemeral, so it has no table to read
                Left out b: its model is disabled, or not in the manifest
                Left out c: it is disabled
                Left out d: its values holds Jinja, which only dbt can render
                Left out e: its error_if of "<5" is not an upper limit
                Left out f: only one statement is allowed; remove the ";"
                Left out g: Belfry would take its ${x} for a variable
                Left out h: dbt_utils.sequential_values has no plain equivalent
                Left out i: its condition has no equivalent
                Left out j: it has a fail_calc of its own
                Left out k: it is a singular test; its compiled SQL can be a monitor's query
                Left out l: shop.unique has no plain equivalent
                0 monitors, 13 left out
                """);
        assertThat(cli.file("rules/dbt.yaml", ran.out()).run("check").exit()).isEqualTo(Exit.FINE);
    }

    @Test
    void saysWhatIsWrongWithTheFile() {
        String whole = project.json();
        Map.of(
                        "",
                        "is empty",
                        whole.substring(0, whole.length() / 2),
                        "ends in the middle",
                        "version: 2\n",
                        "is not valid JSON, at line 1",
                        "[1]",
                        "is not a dbt manifest",
                        "{\"nodes\": {\"a\": 1}}",
                        "/nodes/a is not an object",
                        "{\"a\":" + "[".repeat(5_000),
                        "nesting depth",
                        whole.replace("v12", "v9"),
                        "is a manifest of version 9",
                        whole.replace("v12", "v20"),
                        "is a manifest of version 20",
                        whole.replace("manifest/v12", "run-results/v6"),
                        "is dbt's run-results file")
                .forEach((text, cause) -> {
                    Cli.Ran ran = cli.file("manifest.json", text).run(command());
                    assertThat(ran.exit()).isEqualTo(Exit.BAD_USAGE);
                    assertThat(ran.err()).contains("manifest.json", cause);
                });
        assertThat(cli.file("manifest.json", "\uFEFF" + whole.replace("v12", "v10"))
                        .run(command())
                        .exit())
                .isEqualTo(Exit.FINE);
        assertThat(cli.run(command("--who", "taem")).err()).contains("taem", "team");
    }

    @Test
    void aZoneAppliesToTimesThatDbtDoesNotConvert() {
        String limit = "freshness: {error_after: {count: 1, period: `hour`}}, loaded_at_field: ";
        project.source("orders", limit + "`loaded_at`")
                .source("customers", limit + "`convert_timezone('Asia/Tokyo', 'UTC', loaded_at)`");

        assertThat(imported("--zone", "Asia/Tokyo").out())
                .containsOnlyOnce("zone: ")
                .containsPattern("time: loaded_at\\s+zone: \"?Asia/Tokyo");
    }

    private void utils(String kind, String arguments) {
        project.test("t" + (100_000 + project.json().length()), "dbt_utils." + kind, arguments, "", ORDERS);
    }

    private String[] command(String... options) {
        return Stream.concat(
                        Stream.of("import", "dbt", home.resolve("manifest.json").toString(), "--who", "team"),
                        Stream.of(options))
                .toArray(String[]::new);
    }

    private Cli.Ran imported(String... options) {
        Cli.Ran ran = cli.file("manifest.json", project.json()).run(command(options));
        assertThat(ran.exit()).as(ran.err()).isEqualTo(Exit.FINE);
        return ran;
    }

    /** For each monitor and key of the import, its severity or status and its value. */
    private Map<String, String> verdicts() {
        Cli.Ran ran = imported();
        assertThat(ran.err()).endsWith(" 0 left out\n");
        assertThat(cli.file("rules/dbt.yaml", ran.out()).run("check", "--json").json())
                .isEmpty();
        Map<String, String> verdicts = new TreeMap<>();
        for (JsonNode row : cli.run("eval", "--json").json()) {
            verdicts.put(
                    (row.get("monitor").asText() + " " + row.at("/key/region").asText()).strip(),
                    row.get("severity").asText(row.get("status").asText()) + " "
                            + (row.hasNonNull("value") ? row.get("value").asInt() : row.get("message")));
        }
        return verdicts;
    }

    private static Map<String, String> outcomes(String... lines) {
        Map<String, String> outcomes = new TreeMap<>();
        List.of(lines).forEach(line -> outcomes.put(line.split(": ", 2)[0], line.split(": ", 2)[1]));
        return outcomes;
    }
}
