package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.Lexer;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Token;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Respells the quoted names and the strings of one database's SQL as DuckDB does. Functions stay as they are. */
record DuckDbTranslator(Syntax syntax) {
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)|''|\"\"", Pattern.DOTALL);

    /** The rest of a SHOW's monitor is in DuckDB's SQL already. */
    Monitor of(Monitor monitor) {
        Which which = monitor.which();
        DuckDbTranslator rest = which.from() instanceof Which.Show ? new DuckDbTranslator(Syntax.DUCKDB) : this;
        return monitor.with(
                new Which(
                        of(which.from()),
                        rest.ifAny(which.time()),
                        which.zone(),
                        rest.ifAny(which.where()),
                        which.by().stream()
                                .map(key -> new Named(key.name(), rest.of(key.sql())))
                                .toList(),
                        which.expect() instanceof Which.ExpectedQuery keys
                                ? new Which.ExpectedQuery(of(keys.sql()))
                                : which.expect(),
                        which.forgetAfter(),
                        which.lag(),
                        which.appendOnly()),
                monitor.what().withSql(rest::of));
    }

    String of(String sql) {
        return Lexer.tokens(syntax, sql).stream().map(this::of).collect(Collectors.joining());
    }

    private Which.From of(Which.From from) {
        if (from instanceof Which.Table) {
            return new Which.Table(of(from.sql()));
        }
        return from instanceof Which.Query ? new Which.Query(of(from.sql())) : from;
    }

    private @Nullable String ifAny(@Nullable String sql) {
        return sql == null ? null : of(sql);
    }

    private String of(Token token) {
        String text = token.text();
        if (token.kind() == Token.Kind.QUOTED_NAME && text.startsWith("`")) {
            return Syntax.DUCKDB.quote(text.substring(1, text.length() - 1).replace("``", "`"));
        }
        if (token.kind() == Token.Kind.STRING && syntax.has(Syntax.Trait.BACKSLASH_ESCAPES) && !text.startsWith("$")) {
            String inner = text.substring(1, text.length() - 1);
            return Syntax.DUCKDB.literal(ESCAPE.matcher(inner)
                    .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape.group(), text.charAt(0)))));
        }
        return text;
    }

    private static String unescaped(String escape, char quote) {
        if (!escape.startsWith("\\")) {
            return escape.charAt(0) == quote ? escape.substring(1) : escape;
        }
        return escape.matches("\\\\[nrt]") ? escape.translateEscapes() : escape.substring(1);
    }
}
