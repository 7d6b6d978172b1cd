package dev.belfry.engine.querying.dbt;

import dev.belfry.rules.model.Severity;
import dev.belfry.rules.sql.Names;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The monitor that fails where one of dbt's generic tests does. A check on one table stays a condition or an aggregate
 * over it, so that all checks of the table share a scan.
 */
final class GenericTest {
    private final Manifest manifest;
    private final Manifest.DataTest test;
    private final Manifest.Model model;
    private final Relations relations;
    private final Arguments arguments;
    private final Thresholds thresholds;
    private final MonitorText monitor;

    /** @throws IllegalArgumentException here and in {@link #monitor}, with the reason why there is no such monitor */
    GenericTest(Manifest manifest, Manifest.DataTest test, Manifest.Model model, Relations relations) {
        this.manifest = manifest;
        this.test = test;
        this.model = model;
        this.relations = relations;
        this.arguments = new Arguments(test.arguments());
        this.thresholds = Thresholds.of(test.settings());
        this.monitor = new MonitorText(relations.syntax());
    }

    MonitorText monitor(String kind) {
        switch (kind) {
            case "not_null" -> rowsWhere(column() + " is null", "have no %s", label());
            case "unique" -> unique();
            case "accepted_values" -> values("not in", "that is not accepted");
            case "relationships" -> relationships(null, null);
            case "dbt_utils.not_accepted_values" -> values("in", "that is ruled out");
            case "dbt_utils.relationships_where" ->
                relationships(arguments.optional("from_condition"), arguments.optional("to_condition"));
            case "dbt_utils.unique_combination_of_columns" -> uniqueCombination();
            case "dbt_utils.accepted_range" -> acceptedRange();
            case "dbt_utils.expression_is_true" -> expressionIsTrue();
            case "dbt_utils.not_empty_string" -> notEmptyString();
            case "dbt_utils.at_least_one" -> atLeastOne();
            case "dbt_utils.not_constant" -> notConstant();
            case "dbt_utils.not_null_proportion" -> notNullProportion();
            case "dbt_utils.recency" -> recency();
            case "dbt_utils.equal_rowcount" -> equalRowCount();
            default -> throw new IllegalArgumentException(kind + " has no plain equivalent");
        }
        String failCalc = test.settings().failCalc().replace(" ", "");
        if (!failCalc.equalsIgnoreCase("count(*)") && !failCalc.contains("diff_count")) {
            throw new IllegalArgumentException("it has a fail_calc of its own");
        }
        arguments.requireAllUsed();
        return monitor;
    }

    private void rowsWhere(String condition, String fault, String... names) {
        if (thresholds.strict()) {
            onTable().what("sql", condition).severity(thresholds.onlySeverity());
        } else {
            counted(onTable(), "count(case when " + condition + " then 1 end)");
        }
        summary("${value} rows of %s " + fault, names);
    }

    private void unique() {
        if (thresholds.strict()) {
            counted(onTable(), "count(%1$s) - count(distinct %1$s)".formatted(column()));
            summary("${value} rows of %s repeat a value of %s", label());
        } else {
            repeated(column(), column() + " is not null");
            summary("%s has ${value} values of %s more than once", label());
        }
    }

    private void uniqueCombination() {
        boolean quoted = arguments.flag("quote_columns", false);
        String columns = arguments.requiredList("combination_of_columns").stream()
                .map(column -> quoted ? relations.syntax().quote(column) : column)
                .collect(Collectors.joining(", "));
        repeated(columns, null);
        summary("%s has ${value} combinations of %s more than once", Names.shown(columns));
    }

    private void repeated(String columns, @Nullable String condition) {
        String query = "select count(*) as copies\nfrom %s%s\ngroup by %s\nhaving count(*) > 1"
                .formatted(relations.inSql(model), where(test.settings().where(), condition), columns);
        counted(monitor.query(query), "count(*)");
    }

    /** dbt counts the different values that are wrong, and not their rows. */
    private void values(String operator, String fault) {
        boolean quoted = arguments.flag("quote", true);
        String condition = arguments.requiredList("values").stream()
                // dbt puts a value between quotes as it is, so its authors double the quotes within it.
                .map(value -> quoted ? relations.syntax().literal(value.replace("''", "'")) : value)
                .collect(Collectors.joining(", ", column() + " " + operator + " (", ")"));
        if (thresholds.strict()) {
            rowsWhere(condition, "have a value of %s " + fault, label());
        } else {
            counted(onTable(), "count(distinct case when %s then %s end)".formatted(condition, column()));
            summary("In %s, each of ${value} values of %s is one " + fault, label());
        }
    }

    private void relationships(@Nullable String childCondition, @Nullable String parentCondition) {
        Manifest.Model parent = otherModel();
        String query = """
                select child.id
                from (select %s as id from %s%s) child
                left join (select %s as id from %s%s) parent on parent.id = child.id
                where child.id is not null and parent.id is null""".formatted(
                        column(),
                        relations.inSql(model),
                        where(test.settings().where(), childCondition),
                        arguments.required("field"),
                        relations.inSql(parent),
                        where(parentCondition));
        counted(monitor.query(query), "count(*)");
        summary("${value} rows of %s have a value of %s that is not in %s", label(), parent.name());
    }

    private void acceptedRange() {
        String orEqual = arguments.flag("inclusive", true) ? " " : "= ";
        String least = arguments.optional("min_value");
        String most = arguments.optional("max_value");
        List<String> outside = new ArrayList<>();
        if (least != null) {
            outside.add(column() + " <" + orEqual + least);
        }
        if (most != null) {
            outside.add(column() + " >" + orEqual + most);
        }
        if (outside.isEmpty()) {
            throw new IllegalArgumentException("it has neither min_value nor max_value");
        }
        rowsWhere(String.join(" or ", outside), "have a value of %s outside its range", label());
    }

    private void expressionIsTrue() {
        String column = arguments.optional("column_name");
        String expression = (column == null ? "" : column + " ") + arguments.required("expression");
        rowsWhere("not " + enclosed(expression), "do not meet %s", expression);
    }

    private void notEmptyString() {
        String text = arguments.flag("trim_whitespace", true) ? "trim(" + column() + ")" : column();
        rowsWhere(text + " = ''", "have an empty %s", label());
    }

    private void atLeastOne() {
        eachGroup().what("measure", "count(" + column() + ")").limit("below", limit("1"));
        summary("No row of %s has a value of %s", label());
    }

    private void notConstant() {
        eachGroup()
                .what("measure", "case when count(distinct " + column() + ") = 1 then 1 else 0 end")
                .limit("above", limit("0"));
        summary("All rows of %s have the same %s", label());
    }

    private void notNullProportion() {
        BigDecimal most = arguments.number("at_most", "1");
        eachGroup()
                .what("measure", "100.0 * count(" + column() + ") / nullif(count(*), 0)")
                .limit("below", limit(percent(arguments.number("at_least", null))))
                .set("no_data", "ok");
        if (most.compareTo(BigDecimal.ONE) < 0) {
            monitor.limit("above", limit(percent(most)));
        }
        summary("${value}%% of the rows of %s have a value of %s, against a limit of ${limit}%%", label());
    }

    private void recency() {
        if (arguments.flag("ignore_time_component", false)) {
            throw new IllegalArgumentException("its ignore_time_component has no equivalent");
        }
        arguments.optional("column_name");
        String age = SourceFreshness.duration(
                arguments.number("interval", null).toPlainString(), arguments.required("datepart"));
        onTable()
                .which("time", arguments.required("field"))
                .by(arguments.list("group_by_columns"))
                .limit("freshness", limit(age));
    }

    private void equalRowCount() {
        if (!arguments.list("group_by_columns").isEmpty()) {
            throw new IllegalArgumentException("it compares groups; write a monitor with `by` and `equals`");
        }
        Manifest.Model other = otherModel();
        String query =
                """
                select a.row_count - b.row_count as difference
                from (select count(*) as row_count from %s%s) a
                cross join (select count(*) as row_count from %s) b""".formatted(relations.inSql(model), where(test.settings().where()), relations.inSql(other));
        counted(monitor.query(query), "max(abs(difference))");
        summary("%s and %s differ by ${value} rows", other.name());
    }

    private MonitorText onTable() {
        return monitor.table(relations.asTyped(model))
                .which("where", test.settings().where());
    }

    private MonitorText eachGroup() {
        return onTable().byPresent(arguments.list("group_by_columns"));
    }

    private void counted(MonitorText rows, String failures) {
        rows.what("measure", failures).limit("above", thresholds.asLimits());
    }

    private Map<Severity, String> limit(String value) {
        return Map.of(thresholds.onlySeverity(), value);
    }

    /** The first {@code %s} is the model. */
    private void summary(String template, String... names) {
        monitor.summary(
                template,
                Stream.concat(Stream.of(model.name()), Stream.of(names)).toArray(String[]::new));
    }

    private String column() {
        return arguments.required("column_name");
    }

    private String label() {
        return Names.label(column()).orElse(column());
    }

    /** A model that refers to itself has no other parent. */
    private Manifest.Model otherModel() {
        List<String> others =
                test.parents().stream().filter(id -> !id.equals(model.id())).toList();
        Manifest.Model other = others.isEmpty() ? model : manifest.models().get(others.get(0));
        if (other == null || others.size() > 1) {
            throw new IllegalArgumentException("the manifest does not say which table it compares with");
        }
        return other;
    }

    private static String where(@Nullable String... conditions) {
        List<String> given = Stream.of(conditions).filter(Objects::nonNull).toList();
        return given.isEmpty()
                ? ""
                : given.stream().map(GenericTest::enclosed).collect(Collectors.joining(" and ", " where ", ""));
    }

    /** A comment at its end must not swallow the parenthesis. */
    private static String enclosed(String sql) {
        return "(" + sql + (sql.contains("--") ? "\n)" : ")");
    }

    private static String percent(BigDecimal share) {
        return share.movePointRight(2).stripTrailingZeros().toPlainString();
    }
}
