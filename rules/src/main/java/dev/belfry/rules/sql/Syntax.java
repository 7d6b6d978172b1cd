package dev.belfry.rules.sql;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What Belfry must know of each kind of database in order to read an author's SQL. */
public enum Syntax {
    DUCKDB(Folding.NONE, Trait.POSTGRES_STRINGS, Trait.DOLLAR_QUOTES, Trait.NESTED_COMMENTS) {
        @Override
        String typeMeant(String name) {
            return switch (name) {
                case "char", "character", "bpchar", "nchar" -> "varchar";
                case "binary", "varbinary" -> "blob";
                case "varbit", "bit varying" -> "bit";
                default -> name;
            };
        }
    },
    POSTGRES(Folding.LOWER, Trait.POSTGRES_STRINGS, Trait.DOLLAR_QUOTES, Trait.NESTED_COMMENTS) {
        private static final Pattern SIDE_EFFECTS = Pattern.compile(String.join(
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

        @Override
        boolean hasSideEffects(String function) {
            return SIDE_EFFECTS.matcher(function).matches();
        }

        @Override
        String typeMeant(String name) {
            return name.equals("float") ? "double" : name;
        }
    },
    SNOWFLAKE(Folding.UPPER, Trait.BACKSLASH_ESCAPES, Trait.DOLLAR_QUOTES, Trait.SLASH_COMMENTS) {
        /** Snowflake has hundreds of system functions and adds more, so those that only read are the ones listed. */
        private static final Pattern SIDE_EFFECTS = Pattern.compile("nextval|getnextval|to_query|system\\$(?!("
                + "last_change_commit_time|stream_has_data|stream_get_table_timestamp|clustering_(depth|information)"
                + "|pipe_status|external_table_pipe_status|auto_refresh_status|typeof)$).*");

        @Override
        boolean hasSideEffects(String function) {
            return SIDE_EFFECTS.matcher(function).matches();
        }

        @Override
        String typeMeant(String name) {
            return switch (name) {
                case "float", "float4", "real" -> "double";
                case "char", "character", "nchar" -> "varchar";
                case "varbinary" -> "binary";
                default -> name;
            };
        }
    },
    MYSQL(Folding.NONE, Trait.BACKSLASH_ESCAPES, Trait.BACKTICKS, Trait.SPACE_AFTER_DASHES) {
        private static final Pattern SIDE_EFFECTS = Pattern.compile(String.join(
                "|",
                "load_file|get_lock|service_get_(read|write)_locks",
                // The plugins that come with MySQL and MariaDB, and a widespread one that runs commands.
                "(keyring_key|group_replication|asynchronous_connection_failover|version_tokens)_\\w+",
                "spider_\\w*(direct_sql|copy_tables)|sys_(exec|eval)"));

        @Override
        boolean hasSideEffects(String function) {
            return SIDE_EFFECTS.matcher(function).matches();
        }

        @Override
        String typeMeant(String name) {
            return switch (name) {
                case "real" -> "double";
                case "bool", "boolean" -> "tinyint";
                case "serial" -> "bigint unsigned";
                case "enum", "set" -> "char";
                default -> name;
            };
        }
    },
    BIGQUERY(Folding.NONE, Trait.BACKSLASH_ESCAPES, Trait.BACKTICKS, Trait.TRIPLE_QUOTES, Trait.STRICT_STRINGS) {
        @Override
        public String quote(String name) {
            return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`";
        }

        @Override
        public String literal(String text) {
            return "'"
                    + text.replace("\\", "\\\\")
                            .replace("'", "\\'")
                            .replace("\n", "\\n")
                            .replace("\r", "\\r") + "'";
        }

        @Override
        String typeMeant(String name) {
            return switch (name) {
                case "float" -> "double";
                case "int", "integer", "smallint", "tinyint", "byteint" -> "bigint";
                default -> name;
            };
        }
    },
    TRINO(Folding.LOWER, Trait.STRICT_STRINGS) {
        /** A connector's own table function may hand a string to its database, which runs it as it is. */
        @Override
        boolean allowsTableFunction(String function) {
            return function.matches("sequence|exclude_columns|table_changes");
        }
    },
    ANSI(Folding.UPPER);

    private enum Folding {
        NONE,
        LOWER,
        UPPER
    }

    /** The ways in which a database departs from standard SQL. */
    public enum Trait {
        /** A backslash escapes the next character of a string. */
        BACKSLASH_ESCAPES,
        /** Backticks quote names, double quotes make strings, and {@code #} starts a comment. */
        BACKTICKS,
        /** {@code $$text$$} is a string. */
        DOLLAR_QUOTES,
        /** So are {@code $tag$text$tag$} and {@code E'text'}. */
        POSTGRES_STRINGS,
        /** Three quotes may enclose a string, and only a backslash escapes a quote, in names too. */
        TRIPLE_QUOTES,
        /** A string does not take the type of the number or truth value that it is compared with. */
        STRICT_STRINGS,
        NESTED_COMMENTS,
        /** {@code //} starts a comment. */
        SLASH_COMMENTS,
        /** {@code --} starts a comment only before a space. */
        SPACE_AFTER_DASHES
    }

    private final Folding folding;

    @SuppressWarnings("ImmutableEnumChecker") // It is never changed, and the lexer asks it about each token.
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

    Syntax(Folding folding, Trait... traits) {
        this.folding = folding;
        this.traits.addAll(List.of(traits));
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** A plain name as the database stores it. */
    public String fold(String name) {
        return switch (folding) {
            case NONE -> name;
            case LOWER -> name.toLowerCase(Locale.ROOT);
            case UPPER -> name.toUpperCase(Locale.ROOT);
        };
    }

    /** Exactly this name. */
    public String quote(String name) {
        return has(Trait.BACKTICKS) ? "`" + name.replace("`", "``") + "`" : '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Exactly this string. */
    public String literal(String text) {
        return "'" + (has(Trait.BACKSLASH_ESCAPES) ? text.replace("\\", "\\\\") : text).replace("'", "''") + "'";
    }

    /** Whether a read-only transaction would not stop this function. Its name is in lower case, without quotes. */
    boolean hasSideEffects(String function) {
        return false;
    }

    /** Whether {@code TABLE(function(...))} only reads. */
    boolean allowsTableFunction(String function) {
        return true;
    }

    /** The usual name of the type that this database makes of a name in lower case, such as {@code real}. */
    String typeMeant(String name) {
        return name;
    }
}
