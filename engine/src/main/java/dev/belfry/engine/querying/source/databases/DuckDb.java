package dev.belfry.engine.querying.source.databases;

import dev.belfry.engine.querying.source.Arithmetic;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.files.FileSource;
import dev.belfry.engine.querying.source.files.FileTables;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.querying.source.jdbc.CellReaders;
import dev.belfry.engine.querying.source.jdbc.Drivers;
import dev.belfry.engine.querying.source.jdbc.JdbcSessions;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.sql.Syntax;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

final class DuckDb extends Ansi {
    DuckDb() {
        super(Syntax.DUCKDB);
    }

    @Override
    public boolean hasIndexes() {
        return false;
    }

    @Override
    public String epochMicros(String time, Column.Kind kind) {
        return "epoch_us(" + cast(time, kind == Column.Kind.DATE ? Column.Kind.WALL_CLOCK : kind) + ")";
    }

    @Override
    public String hash(List<String> columns) {
        return "(hash(" + String.join(", ", columns) + ") >> 1)";
    }

    @Override
    String exactDivision() {
        return "//";
    }

    @Override
    public Arithmetic arithmetic() {
        return new Calculation();
    }

    @Override
    JdbcSessions sessions(SourceConfig source, Host host) {
        var duckDb = (SourceConfig.DuckDb) source.connection().get();
        return new Sessions(
                duckDb, host.files().apply(source.name()).orElseGet(() -> new FileSource(duckDb)), host.home());
    }

    private static final class Calculation extends Arithmetic {

        @Override
        public boolean isSinglePrecision(Column column) {
            return column.type().equals("FLOAT");
        }

        /** DuckDB rounds once, where a division would first round the sum to a double. */
        @Override
        public Number average(Number sum, Number count) {
            return sum instanceof BigDecimal exact && exact.scale() > 0
                    ? apply('/', exact.unscaledValue().doubleValue(), count.doubleValue() * Math.pow(10, exact.scale()))
                    : super.average(sum, count);
        }
    }

    /** An in-memory DuckDB that runs the operator's set-up, and is then locked to its configured files. */
    private static final class Sessions implements JdbcSessions {
        private record Instance(DuckDBConnection root, FileTables files) {}

        private final SourceConfig.DuckDb config;
        private final FileSource fileSource;
        private final Path home;
        private final AtomicBoolean invalidated = new AtomicBoolean();
        private volatile @Nullable Instance instance;

        Sessions(SourceConfig.DuckDb config, FileSource fileSource, Path home) {
            this.config = config;
            this.fileSource = fileSource;
            this.home = home.toAbsolutePath();
        }

        @Override
        public synchronized Connection connect() throws SQLException {
            try {
                if (invalidated.getAndSet(false)) {
                    close();
                }
                Instance open = instance == null ? open() : instance;
                instance = open;
                return open.root().duplicate();
            } catch (IOException e) {
                throw new SQLException("cannot open DuckDB", e);
            }
        }

        @Override
        public Transaction beginReading(Connection connection, String sql) throws SQLException {
            if (sql.contains(";")) {
                requireOneStatement(connection, sql);
            }
            Instance open = running();
            Lock inUse = open.files().store().use(open.root());
            try {
                open.files().refresh(open.root(), sql);
                Drivers.run(connection, "BEGIN TRANSACTION READ ONLY");
            } catch (SQLException | RuntimeException | Error e) {
                inUse.unlock();
                throw e;
            }
            return () -> {
                try {
                    Drivers.run(connection, "ROLLBACK");
                } finally {
                    inUse.unlock();
                }
            };
        }

        @Override
        public String resolved(Connection connection, String select) throws SQLException {
            Instance open = running();
            return open.files().rewrite(open.root(), select);
        }

        /** When the driver streams, it reports every failure as "Invalid result set". So the result is cut instead. */
        @Override
        public String bounded(String select, long maxRows) {
            return "SELECT * FROM (" + select + ") LIMIT " + (Math.min(maxRows, Integer.MAX_VALUE) + 1);
        }

        /** After an internal error DuckDB refuses every statement, so the next connection opens it anew. */
        @Override
        public boolean isSessionLost(SQLException failure) {
            if (DuckDbStatements.isFatal(failure)) {
                invalidated.set(true);
                return true;
            }
            return JdbcSessions.super.isSessionLost(failure);
        }

        @Override
        public SQLException explain(SQLException failure, String sql) {
            Instance open = instance;
            return open == null ? failure : open.files().explain(failure, sql);
        }

        @Override
        public synchronized void close() throws SQLException, IOException {
            Instance open = instance;
            instance = null;
            if (open != null) {
                open.files().store().detach(open.root());
                open.root().close();
                open.files().close();
            }
        }

        private Instance running() throws SQLException {
            Instance open = instance;
            if (open == null) {
                throw new SQLRecoverableException("DuckDB was closed");
            }
            return open;
        }

        private Instance open() throws SQLException, IOException {
            String init =
                    config.init() == null ? "" : Files.readString(config.init()).replace("\uFEFF", "");
            FileTables files = fileSource.open(init);
            Properties properties = Drivers.properties(
                    config,
                    Map.of(
                            "autoinstall_known_extensions",
                            "false",
                            "autoload_known_extensions",
                            "false",
                            "allow_persistent_secrets",
                            "false",
                            "memory_limit",
                            "1GB",
                            // It divides a neighbour's SUM to get an AVG, which changes the last digit.
                            "disabled_optimizers",
                            "aggregate_function_rewriter",
                            "temp_directory",
                            files.folder().resolve("spill").toString(),
                            "file_search_path",
                            home.toString()));
            DuckDBConnection root = null;
            try {
                root = (DuckDBConnection) Drivers.connect(
                        new org.duckdb.DuckDBDriver(),
                        "jdbc:duckdb:",
                        properties,
                        "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
                files.store().attach(root, config.tables().keySet());
                runInit(root, files, init);
                files.allow(root);
                Drivers.run(root, "SET enable_external_access = false; SET lock_configuration = true");
                return new Instance(root, files);
            } catch (SQLException | IOException e) {
                if (root != null) {
                    root.close();
                }
                files.close();
                throw e;
            }
        }

        private void runInit(DuckDBConnection root, FileTables files, String init) throws SQLException {
            try {
                if (!init.isBlank()) {
                    files.refresh(root, init);
                    Drivers.run(root, init);
                }
            } catch (SQLException e) {
                throw new SQLException(
                        config.init() + ": " + files.explain(e, init).getMessage());
            }
        }

        /** The driver runs every statement that it is given, so DuckDB's own parser counts them first. */
        private static void requireOneStatement(Connection connection, String sql) throws SQLException {
            try (PreparedStatement parse = connection.prepareStatement(
                    "SELECT json_array_length(tree, '$.statements'), tree ->> 'error_message' FROM (SELECT json_serialize_sql(?::VARCHAR) AS tree)")) {
                parse.setString(1, sql);
                try (ResultSet result = parse.executeQuery()) {
                    if (!result.next() || result.getInt(1) != 1) {
                        throw new SQLException(
                                Objects.requireNonNullElse(result.getString(2), "only one statement is allowed"));
                    }
                }
            }
        }

        /** The driver converts an instant through the JVM's zone, which costs more than all the rest of a row. */
        @Override
        public CellReaders.Reader reader(Column.Kind kind, int jdbcType) {
            return kind == Column.Kind.INSTANT
                    ? (result, i) ->
                            CellReaders.orNull(Instant.EPOCH.plus(result.getLong(i), ChronoUnit.MICROS), result)
                    : CellReaders.reader(kind, jdbcType);
        }
    }
}
