package dev.belfry.engine.querying.source.databases;

import dev.belfry.engine.querying.source.Arithmetic;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Explain;
import dev.belfry.engine.querying.source.jdbc.CellReaders;
import dev.belfry.engine.querying.source.jdbc.Drivers;
import dev.belfry.engine.querying.source.jdbc.JdbcSessions;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.AuthorSql;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Tokens;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PgResultSet;

final class Postgres extends Ansi {
    /** The top node of a subquery's plan, with its total cost. */
    private static final Pattern SUBQUERY = Pattern.compile(" {4}->.*?\\(cost=[\\d.]+?\\.\\.(\\d+\\.\\d+)");

    Postgres() {
        super(Syntax.POSTGRES);
    }

    @Override
    public Explain explain() {
        return new Explain("EXPLAIN ", row -> {
            Matcher node = SUBQUERY.matcher(String.valueOf(row.text(0)));
            return node.lookingAt()
                    ? Optional.of(new Explain.Cost(0, Double.parseDouble(node.group(1))))
                    : Optional.empty();
        });
    }

    @Override
    public String epochMicros(String time, Column.Kind kind) {
        // EXTRACT gives a slow NUMERIC. A double is exact to the microsecond from the year 1900 to 2100.
        return "CAST(DATE_PART('epoch', " + time + ") * 1000000 AS BIGINT)";
    }

    @Override
    public String hash(List<String> columns) {
        return "hashtext(CAST(ROW(" + String.join(", ", columns) + ") AS text))";
    }

    @Override
    public Arithmetic arithmetic() {
        return new Calculation();
    }

    @Override
    JdbcSessions sessions(SourceConfig source, Host host) {
        return new Sessions((SourceConfig.Jdbc) source.connection().get(), source.backstop());
    }

    private static final class Calculation extends Arithmetic {
        private static final int DIGITS = 16;
        private static final int WORD = 4;

        @Override
        public String factorForFraction() {
            return "1.0";
        }

        @Override
        public boolean truncatesIntegerQuotients() {
            return true;
        }

        @Override
        public boolean isSinglePrecision(Column column) {
            return column.type().equals("float4");
        }

        @Override
        public boolean isDouble(String type) {
            return super.isDouble(type) || type.matches("float8?");
        }

        @Override
        public boolean isExact(String type) {
            return type.equals("numeric");
        }

        /** It has at least 16 digits, by an estimate from the first word of four digits of each number. */
        @Override
        protected Number quotient(BigDecimal a, BigDecimal b) {
            int weight = weight(a) - weight(b) - (firstWord(a) <= firstWord(b) ? 1 : 0);
            return a.divide(b, Math.max(DIGITS - WORD * weight, Math.max(a.scale(), b.scale())), RoundingMode.HALF_UP);
        }

        private static int weight(BigDecimal number) {
            return number.signum() == 0 ? 0 : Math.floorDiv(number.precision() - number.scale() - 1, WORD);
        }

        private static int firstWord(BigDecimal number) {
            return number.abs().movePointLeft(WORD * weight(number)).intValue();
        }
    }

    private static final class Sessions implements JdbcSessions {
        /** PgBouncer keeps these two for each client, whichever server session a transaction gets. */
        private static final String SET_UP = "SET TimeZone = 'UTC'; SET standard_conforming_strings = on";

        private static final String LOCK_NOT_AVAILABLE = "55P03";
        private static final String SERIALIZATION_FAILURE = "40001";

        /**
         * The functions that could act outside the transaction, extensions' included: those that are volatile, and are written
         * in a language that can reach the operating system. The second column says whether one argument is enough.
         */
        private static final String UNCONFINED = """
        SELECT proname, bool_or(pronargs - pronargdefaults <= 1)
        FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = p.prolang
        WHERE provolatile = 'v' AND NOT lanpltrusted GROUP BY 1""";

        /** Those of them that only read, or that the rollback undoes. */
        private static final Pattern HARMLESS = Pattern.compile(String.join(
                "|",
                "random\\w*|gen_random_\\w+|uuid\\w+|array_(sample|shuffle)|setseed|bernoulli|system\\w*",
                "clock_timestamp|timeofday|pg_sleep|set_config|current_query|currval|lastval|lo_get|txid_status",
                "pg_(current|last|is|get|show|control|stat|partition|xact|logical_slot_peek)_\\w+|pg_\\w+_(size|pids)",
                "pg_(lock_status|sequence_last_value|notification_queue_usage)|pgstat\\w+"));

        private final ServerSetting<Map<String, Boolean>> unconfined =
                new ServerSetting<>(UNCONFINED, Sessions::notHarmless, Duration.ofHours(1));
        private final String url;
        private final Properties properties;
        private final String perTransaction;

        Sessions(SourceConfig.Jdbc config, Duration backstop) {
            url = config.url().reveal();
            properties = Drivers.properties(
                    config,
                    Map.of(
                            "ApplicationName", "belfry",
                            "tcpKeepAlive", "true",
                            // Behind a pooler, a prepared ROLLBACK may be missing from the next server session.
                            "prepareThreshold", "0",
                            "socketTimeout", String.valueOf(backstop.toSeconds())));
            // Compiling the many aggregates of a fused statement takes JIT far longer than running them.
            perTransaction = "SET LOCAL jit = off; SET LOCAL lock_timeout = 250; SET LOCAL statement_timeout = "
                    + Math.min(backstop.toMillis(), Integer.MAX_VALUE);
        }

        @Override
        public Connection connect() throws SQLException {
            return Drivers.connect(new org.postgresql.Driver(), url, properties, SET_UP);
        }

        /** Settings that end with the transaction reach no other client of a pooler. The rollback undoes any set_config. */
        @Override
        public Transaction beginReading(Connection connection, String sql) throws SQLException {
            // The driver splits at semicolons by its own rules, so it is the one to ask.
            if (sql.contains(";")
                    && connection
                                    .unwrap(BaseConnection.class)
                                    .createQuery(sql, false, false)
                                    .query
                                    .getSubqueries()
                            != null) {
                throw new SQLException("only one statement is allowed");
            }
            connection.setAutoCommit(false);
            connection.setReadOnly(true);
            Drivers.run(connection, perTransaction);
            return connection::rollback;
        }

        @Override
        public String resolved(Connection connection, String select) throws SQLException {
            Map<String, Boolean> refused = unconfined.get(connection);
            Tokens code = Tokens.of(Syntax.POSTGRES, select);
            for (int i = 0; i < code.size(); i++) {
                boolean called = code.is(i + 1, "(");
                if (called || code.is(i - 1, ".")) {
                    // A function of one argument can also be called as value.function.
                    Boolean takesOne = refused.get(code.get(i).unquoted().toLowerCase(Locale.ROOT));
                    if (takesOne != null && (called || takesOne)) {
                        throw new SQLException(AuthorSql.cannotCall(code.get(i).unquoted()));
                    }
                }
            }
            return select;
        }

        private static Map<String, Boolean> notHarmless(ResultSet functions) throws SQLException {
            Map<String, Boolean> takesOne = new HashMap<>();
            while (functions.next()) {
                takesOne.merge(
                        functions.getString(1).toLowerCase(Locale.ROOT), functions.getBoolean(2), Boolean::logicalOr);
            }
            takesOne.keySet().removeIf(HARMLESS.asMatchPredicate());
            return takesOne;
        }

        /** The driver reads a long straight from its bytes, and any object by way of a string. */
        @Override
        public CellReaders.Reader reader(Column.Kind kind, int jdbcType) {
            return jdbcType == Types.INTEGER || jdbcType == Types.BIGINT
                    ? (result, i) -> CellReaders.orNull(BigDecimal.valueOf(result.getLong(i)), result)
                    : CellReaders.reader(kind, jdbcType);
        }

        /** The standard way sends a catalog query, only to say "serial" for some integers. */
        @Override
        public String typeName(ResultSet result, int column) throws SQLException {
            BaseConnection connection = result.getStatement().getConnection().unwrap(BaseConnection.class);
            return String.valueOf(connection
                    .getTypeInfo()
                    .getPGType(result.unwrap(PgResultSet.class).getColumnOID(column)));
        }

        @Override
        public boolean isSessionLost(SQLException failure) {
            boolean serverStopping = String.valueOf(failure.getSQLState()).startsWith("57P");
            return serverStopping || JdbcSessions.super.isSessionLost(failure);
        }

        @Override
        public boolean isLocked(SQLException failure) {
            return LOCK_NOT_AVAILABLE.equals(failure.getSQLState());
        }

        /** A read replica cancels a statement that holds up its replay, and asks for it to be sent again. */
        @Override
        public boolean isPassing(SQLException failure) {
            return SERIALIZATION_FAILURE.equals(failure.getSQLState());
        }
    }
}
