package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The database that holds the rows of a source's text files. A command has it in memory, and the daemon on disk. */
final class RowStore {
    private static final Logger LOG = LoggerFactory.getLogger(RowStore.class);
    private static final String DETACH = "DETACH DATABASE IF EXISTS " + StoreNames.CATALOG;
    private static final Pattern DAMAGED =
            Pattern.compile("(?i)corrupt|not a valid DuckDB|Serialization Error|replaying WAL");

    private static final Duration CLOSING_AWAITED = Duration.ofMinutes(1);

    /** DuckDB keeps in memory every block that it has written, up to its limit, unless the file is opened anew. */
    private static final long ROWS_BEFORE_REOPENING = 250_000;

    /** DuckDB's lock keeps out only other processes, and after a change of configuration the last store may still be open. */
    private static final Map<Path, Semaphore> OPEN = new ConcurrentHashMap<>();

    private final @Nullable Path file;
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();
    private final AtomicLong rowsSinceOpened = new AtomicLong();
    private @Nullable Semaphore held;

    RowStore(@Nullable Path folder) {
        this.file = folder == null ? null : folder.resolve("rows.duckdb");
    }

    synchronized void attach(DuckDbStatements duck, Set<String> tables) throws IOException, SQLException {
        if (file == null) {
            duck.run("ATTACH ':memory:' AS " + StoreNames.CATALOG);
            return;
        }
        hold(file);
        Files.createDirectories(file.resolveSibling(""));
        String attach = attach(file);
        try {
            duck.run(attach);
        } catch (SQLException e) {
            if (!DAMAGED.matcher(String.valueOf(e.getMessage())).find()) {
                throw e;
            }
            LOG.warn("{} is damaged, so it is set aside and the files are read again: {}", file, e.getMessage());
            Files.move(file, Path.of(file + ".damaged"), StandardCopyOption.REPLACE_EXISTING);
            Files.deleteIfExists(Path.of(file + ".wal"));
            duck.run(attach);
        }
        dropOthersThan(duck, tables);
    }

    /** Keeps the store open for one statement, until the thread that asked unlocks it. */
    Lock use(DuckDBConnection database) throws SQLException {
        if (file != null
                && rowsSinceOpened.get() > ROWS_BEFORE_REOPENING
                && inUse.writeLock().tryLock()) {
            try (Connection connection = database.duplicate()) {
                rowsSinceOpened.set(0);
                new DuckDbStatements(connection).run(DETACH + "; " + attach(file));
            } catch (SQLException e) {
                throw new SQLException(
                        DuckDbStatements.FATAL + ": cannot open " + file + " again: " + e.getMessage(), e);
            } finally {
                inUse.writeLock().unlock();
            }
        }
        inUse.readLock().lock();
        return inUse.readLock();
    }

    void added(long rows) {
        rowsSinceOpened.addAndGet(rows);
    }

    /** Waits for the statements under way, and closes the file even if DuckDB still has connections. */
    synchronized void close(DuckDBConnection database) {
        if (held == null) {
            return;
        }
        inUse.writeLock().lock();
        try {
            new DuckDbStatements(database).run(DETACH);
        } catch (SQLException e) {
            LOG.debug("{} closes with DuckDB: {}", file, e.getMessage());
        } finally {
            inUse.writeLock().unlock();
        }
    }

    /** To be called once DuckDB has closed. */
    synchronized void release() {
        if (held != null) {
            held.release();
            held = null;
        }
    }

    private void hold(Path path) throws IOException {
        Semaphore turn = OPEN.computeIfAbsent(path, unused -> new Semaphore(1));
        try {
            if (!turn.tryAcquire(CLOSING_AWAITED.toSeconds(), TimeUnit.SECONDS)) {
                throw new IOException(path + " is still being closed");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        held = turn;
    }

    private static String attach(Path path) {
        return "ATTACH " + DuckDbStatements.text(path.toString()) + " AS " + StoreNames.CATALOG;
    }

    private static void dropOthersThan(DuckDbStatements duck, Set<String> tables) throws SQLException {
        String sql = "SELECT table_name, table_type FROM information_schema.tables WHERE table_catalog = ";
        for (List<String> stored : duck.rows(sql + DuckDbStatements.text(StoreNames.CATALOG))) {
            String name = stored.get(0);
            if (!tables.contains(name.substring(name.indexOf(" of ") + " of ".length()))) {
                duck.run((stored.get(1).equals("VIEW") ? "DROP VIEW " : "DROP TABLE ") + StoreNames.CATALOG + "."
                        + DuckDbStatements.name(name));
            }
        }
    }
}
