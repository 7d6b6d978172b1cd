package dev.belfry.rules.sql;

import java.util.regex.Pattern;

/** Built-in functions that a read-only transaction does not stop. */
final class SideEffects {
    private static final Pattern POSTGRES = Pattern.compile(String.join(
            "|",
            // The server's files, and other servers.
            "pg_read_(binary_)?file|pg_stat_file|pg_ls_\\w+|pg_file_(write|rename|unlink|sync)|lo_(import|export)",
            "dblink\\w*",
            // What outlasts the rollback.
            "pg_(try_)?advisory_\\w+|pg_(cancel|terminate)_backend|pg_stat_(\\w+_)?reset\\w*",
            "pg_(create|copy|drop)_\\w+|pg_logical_(slot_get_\\w+|emit_message)|pg_replication_slot_advance",
            "pg_replication_origin_(create|drop|advance|session_setup)|pg_wal_replay_(pause|resume)",
            "pg_(reload_conf|rotate_logfile|switch_wal|promote|backup_start|backup_stop|start_backup|stop_backup)",
            // These run a string as SQL, which hides what it calls.
            "query_to_xml\\w*|ts_stat|ts_rewrite|crosstab\\d?|connectby"));

    private static final Pattern MYSQL = Pattern.compile("load_file|get_lock");

    /** Snowflake has hundreds of system functions and adds more, so those that only read are the ones listed. */
    private static final Pattern SNOWFLAKE = Pattern.compile("nextval|getnextval|to_query|system\\$(?!("
            + "last_change_commit_time|stream_has_data|stream_get_table_timestamp|clustering_(depth|information)"
            + "|pipe_status|external_table_pipe_status|auto_refresh_status|typeof)$).*");

    /** These hand a string to the database behind a connector, which runs it as it is. */
    private static final Pattern TRINO = Pattern.compile("query|raw_query|procedure");

    private SideEffects() {}

    /** @param function in lower case, without quotes */
    static boolean of(Syntax syntax, String function) {
        return switch (syntax) {
            case POSTGRES -> POSTGRES.matcher(function).matches();
            case MYSQL -> MYSQL.matcher(function).matches();
            case SNOWFLAKE -> SNOWFLAKE.matcher(function).matches();
            case TRINO -> TRINO.matcher(function).matches();
            case DUCKDB, BIGQUERY, ANSI -> false;
        };
    }
}
