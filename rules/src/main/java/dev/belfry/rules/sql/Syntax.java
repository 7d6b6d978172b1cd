package dev.belfry.rules.sql;

import java.util.Locale;

/** How one kind of database spells names and strings. */
public enum Syntax {
    DUCKDB('"', false),
    POSTGRES('"', false),
    SNOWFLAKE('"', true),
    MYSQL('`', true),
    BIGQUERY('`', true),
    TRINO('"', false),
    ANSI('"', false);

    private final String quote;
    private final boolean backslashEscapes;

    Syntax(char quote, boolean backslashEscapes) {
        this.quote = String.valueOf(quote);
        this.backslashEscapes = backslashEscapes;
    }

    /** Whether a backslash escapes the next character of a string. */
    public boolean backslashEscapes() {
        return backslashEscapes;
    }

    /** A plain name as the database stores it. */
    public String fold(String name) {
        return switch (this) {
            case POSTGRES, TRINO -> name.toLowerCase(Locale.ROOT);
            case SNOWFLAKE, ANSI -> name.toUpperCase(Locale.ROOT);
            case DUCKDB, MYSQL, BIGQUERY -> name;
        };
    }

    /** Exactly this name. */
    public String quote(String name) {
        String escaped =
                this == BIGQUERY ? name.replace("\\", "\\\\").replace("`", "\\`") : name.replace(quote, quote + quote);
        return quote + escaped + quote;
    }

    /** Exactly this string. */
    public String literal(String text) {
        String escaped = backslashEscapes ? text.replace("\\", "\\\\") : text;
        return this == BIGQUERY
                ? "'" + escaped.replace("'", "\\'").replace("\n", "\\n").replace("\r", "\\r") + "'"
                : "'" + escaped.replace("'", "''") + "'";
    }
}
