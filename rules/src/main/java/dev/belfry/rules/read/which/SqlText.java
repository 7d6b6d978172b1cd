package dev.belfry.rules.read.which;

import dev.belfry.rules.sql.AuthorSql;
import dev.belfry.rules.sql.Lexer;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.NullItems;
import dev.belfry.rules.sql.Pitfalls;
import dev.belfry.rules.sql.SqlVariables;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Tokens;
import dev.belfry.rules.text.Variables;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.ReadContext;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes what an author typed into finished SQL for one database. Each method gives null after it reports a mistake. */
public record SqlText(Syntax syntax, Scope scope, ReadContext context) {
    @Nullable
    String table(Node.Scalar typed) {
        return attempt(typed, () -> Names.table(syntax, typed.text(), scope.valuesFor(typed.text())));
    }

    /** A column or an expression. A lone variable names a column. */
    @Nullable
    String column(Node.Scalar typed) {
        String text = Variables.only(typed.text())
                .map(use -> "${" + use.name() + ":identifier}")
                .orElse(typed.text());
        return named(new Node.Scalar(typed.at(), text, typed.plain()));
    }

    /** A column or an expression that was given a name. A lone variable is a value. */
    @Nullable
    String named(Node.Scalar typed) {
        return attempt(typed, () -> {
            String text = typed.text();
            return Names.label(text).isPresent()
                    ? Names.column(syntax, text)
                    : withoutTimes(fill(AuthorSql.fragment(syntax, text), typed.at()));
        });
    }

    public @Nullable String expression(Node.Scalar typed) {
        return attempt(typed, () -> {
            String sql = withoutTimes(fill(AuthorSql.fragment(syntax, typed.text()), typed.at()));
            if (Variables.only(typed.text()).filter(use -> use.form() == null).isPresent()) {
                throw new IllegalArgumentException(
                        "a for_each variable is a value and never becomes SQL; compare it with a column, as in tenant = "
                                + typed.text());
            }
            return sql;
        });
    }

    /** A monitor's own query, which may use the times of the evaluation. */
    @Nullable
    String query(Node.Scalar typed) {
        return attempt(typed, () -> fill(AuthorSql.query(syntax, typed.text()), typed.at()));
    }

    /** A query for keys or variables. */
    public @Nullable String lookup(Node.Scalar typed) {
        return attempt(typed, () -> withoutTimes(ReadContext.need(query(typed))));
    }

    private @Nullable String attempt(Node.Scalar typed, Supplier<String> step) {
        return context.attempt(typed.at(), () -> scope.withTypedNames(step));
    }

    private String fill(String sql, Place at) {
        if (!sql.contains("${")) {
            return sql;
        }
        String filled = SqlVariables.fill(
                syntax, withConstants(NullItems.rewrite(syntax, sql, scope::isNullItem)), scope.valuesFor(sql));
        Pitfalls.valueInPlaceOfName(Tokens.of(syntax, sql)).ifPresent(use -> {
            String cause =
                    "${%1$s} is a value, but stands where a name is expected; write ${%1$s:identifier} for a name, or '${%1$s}' for text"
                            .formatted(scope.typedName(use.name()));
            // A tenant's row may mean to switch a condition off.

            if (scope.params().containsKey(use.name())) {
                context.error(at, cause);
            } else {
                context.warn(at, cause);
            }
        });
        return filled;
    }

    /**
     * BigQuery and Trino do not convert a string to a number or a boolean, so such a param is written without quotes.
     */
    private String withConstants(String sql) {
        if (!syntax.has(Syntax.Trait.STRICT_STRINGS)) {
            return sql;
        }
        return Lexer.tokens(syntax, sql).stream()
                .map(token -> Variables.only(token.text())
                        .filter(use -> use.form() == null)
                        .flatMap(use -> scope.constant(use.name()))
                        .map(constant -> constant.startsWith("-") ? "(" + constant + ")" : constant)
                        .orElse(token.text()))
                .collect(Collectors.joining());
    }

    private String withoutTimes(String sql) {
        if (!SqlVariables.timesIn(syntax, sql).isEmpty()) {
            throw new IllegalArgumentException(
                    "${window_start}, ${window_end} and ${now} work only in the query of \"which\"");
        }
        return sql;
    }
}
