package dev.belfry.engine.querying.source.databases;

import dev.belfry.engine.querying.source.Dialect;
import dev.belfry.rules.sql.Syntax;

/** Every kind of database. */
public final class Databases {
    private Databases() {}

    public static Dialect dialect(Syntax syntax) {
        return of(syntax);
    }

    static Ansi of(Syntax syntax) {
        return switch (syntax) {
            case DUCKDB -> new DuckDb();
            case POSTGRES -> new Postgres();
            case SNOWFLAKE -> new Snowflake();
            case MYSQL -> new MySql();
            case BIGQUERY -> new BigQuery();
            case TRINO -> new Trino();
            case ANSI -> new Ansi(syntax);
        };
    }
}
