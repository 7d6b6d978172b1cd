package dev.belfry.engine.querying.source.files.store;

import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.support.Folders;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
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
public final class RowStore implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(RowStore.class);
    private static final String CATALOG = "belfry_files";
    private static final String FILE = "rows.duckdb";
    private static final String DETACH = "DETACH DATABASE IF EXISTS " + CATALOG;
    private static final Pattern DAMAGED =
            Pattern.compile("(?i)corrupt|not a valid DuckDB|Serialization Error|replaying WAL");

    /** DuckDB keeps in memory every block that it has written, up to its limit, unless the file is opened anew. */
    private static final long ROWS_BEFORE_REOPENING = 250_000;

    interface Work<T> {
        T run() throws IOException, SQLException;
    }

    public interface Copier {
        void copy(Path file) throws IOException;
    }

    private final @Nullable Path file;
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();
    private final AtomicLong rowsSinceOpened = new AtomicLong();
    private volatile @Nullable StoreLock lock;

    /** @param folder null for a store in memory */
    public RowStore(@Nullable Path folder) {
        this.file = folder == null ? null : folder.resolve(FILE);
    }

    /** The part of a state folder that has a folder for each source. */
    public static Path folderIn(Path state) {
        return state.resolve("files");
    }

    /** Gives the files of each store in a state folder, while the daemon waits to write to that store. */
    public static void copyAll(Path state, Copier copier) throws IOException {
        for (Path folder : Folders.entries(folderIn(state))) {
            if (Files.exists(folder.resolve(FILE))) {
                try (StoreLock lock = new StoreLock(folder)) {
                    lock.stopWrites();
                    for (Path part : List.of(folder.resolve(FILE), folder.resolve(FILE + ".wal"))) {
                        if (Files.exists(part)) {
                            copier.copy(part);
                        }
                    }
                }
            }
        }
    }

    /** Opens it in DuckDB, and drops what it holds for tables other than these. */
    public void attach(Connection connection, Set<String> tables) throws IOException, SQLException {
        DuckDbStatements duck = new DuckDbStatements(connection);
        if (file == null) {
            duck.run("ATTACH ':memory:' AS " + CATALOG);
            return;
        }
        StoreLock own = new StoreLock(Files.createDirectories(file.resolveSibling("")));
        lock = own;
        own.awaitEarlierStore();
        try (FileLock writing = own.beginWrite()) {
            attachOrSetAside(duck, file);
            dropOthersThan(duck, tables);
        }
    }

    /** Keeps the store open for one statement, until the thread that asked unlocks it. */
    public Lock use(DuckDBConnection database) throws SQLException {
        if (file != null
                && rowsSinceOpened.get() > ROWS_BEFORE_REOPENING
                && inUse.writeLock().tryLock()) {
            try (FileLock writing = beginWrite();
                    Connection connection = database.duplicate()) {
                rowsSinceOpened.set(0);
                new DuckDbStatements(connection).run(DETACH + "; " + attach(file));
            } catch (IOException | SQLException e) {
                throw new SQLException(
                        DuckDbStatements.FATAL + ": cannot open " + file + " again: " + e.getMessage(), e);
            } finally {
                inUse.writeLock().unlock();
            }
        }
        inUse.readLock().lock();
        return inUse.readLock();
    }

    /** Waits for the statements under way, and closes the file even if DuckDB still has connections. */
    public void detach(DuckDBConnection database) {
        if (lock == null) {
            return;
        }
        inUse.writeLock().lock();
        try (FileLock writing = beginWrite()) {
            new DuckDbStatements(database).run(DETACH);
        } catch (IOException | SQLException e) {
            LOG.debug("{} closes with DuckDB: {}", file, e.getMessage());
        } finally {
            inUse.writeLock().unlock();
        }
    }

    /** To be called once DuckDB has closed. */
    @Override
    public void close() throws IOException {
        StoreLock own = lock;
        if (own != null) {
            own.close();
        }
    }

    /** The SQL name of one thing that the store holds for a table. */
    static String name(String kind, String table) {
        return CATALOG + "." + DuckDbStatements.name(kind + " of " + table);
    }

    boolean isOnDisk() {
        return file != null;
    }

    /** Runs the work in one transaction. */
    <T> T write(DuckDbStatements duck, Work<T> work) throws IOException, SQLException {
        try (FileLock writing = beginWrite()) {
            duck.run("BEGIN");
            T result;
            try {
                result = work.run();
            } catch (IOException | SQLException e) {
                duck.run("ROLLBACK");
                throw e;
            }
            duck.run("COMMIT");
            return result;
        }
    }

    void added(long rows) {
        rowsSinceOpened.addAndGet(rows);
    }

    private @Nullable FileLock beginWrite() throws IOException {
        StoreLock own = lock;
        return own == null ? null : own.beginWrite();
    }

    private static void attachOrSetAside(DuckDbStatements duck, Path path) throws IOException, SQLException {
        try {
            duck.run(attach(path));
        } catch (SQLException e) {
            if (!DAMAGED.matcher(String.valueOf(e.getMessage())).find()) {
                throw e;
            }
            LOG.warn("{} is damaged, so it is set aside and the files are read again: {}", path, e.getMessage());
            Files.move(path, Path.of(path + ".damaged"), StandardCopyOption.REPLACE_EXISTING);
            Files.deleteIfExists(Path.of(path + ".wal"));
            duck.run(attach(path));
        }
    }

    private static String attach(Path path) {
        return "ATTACH " + DuckDbStatements.text(path.toString()) + " AS " + CATALOG;
    }

    private static void dropOthersThan(DuckDbStatements duck, Set<String> tables) throws SQLException {
        String sql = "SELECT table_name, table_type FROM information_schema.tables WHERE table_catalog = ";
        for (List<String> stored : duck.rows(sql + DuckDbStatements.text(CATALOG))) {
            String[] kindAndTable = stored.get(0).split(" of ", 2);
            if (!tables.contains(kindAndTable[1])) {
                duck.run((stored.get(1).equals("VIEW") ? "DROP VIEW " : "DROP TABLE ")
                        + name(kindAndTable[0], kindAndTable[1]));
            }
        }
    }
}
