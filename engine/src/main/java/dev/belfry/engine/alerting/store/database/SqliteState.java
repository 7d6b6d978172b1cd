package dev.belfry.engine.alerting.store.database;

import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The state of a lone daemon: one writer at a time, and readers beside it. */
public final class SqliteState implements StateDatabase {
    private static final int READERS = 8;
    private static final int WRITE_CACHE_KIB = 8 * 1024;
    // A flood rewrites the same pages many times, and only their last version is copied out of the log.
    private static final int LOG_PAGES = 8_000;
    private static final int IDLE_LOG_BYTES = 64 << 20;

    // Fair, so that a stream of evaluations cannot keep a delivery waiting.
    private final Lock turn = new ReentrantLock(true);
    private final LockedFolder folder;
    private final Connections writer;
    private final Connections readers;

    private SqliteState(LockedFolder folder, Connections writer, Connections readers) {
        this.folder = folder;
        this.writer = writer;
        this.readers = readers;
    }

    static SqliteState open(Path path) {
        LockedFolder folder = LockedFolder.hold(path);
        String place = path.toString();
        try {
            DataSource durable = source(LockedFolder.databaseIn(path), durable());
            Migrations.SQLITE.apply(durable, place);
            SqliteState state = new SqliteState(
                    folder,
                    new Connections(durable, 1, place),
                    new Connections(source(LockedFolder.databaseIn(path), new SQLiteConfig()), READERS, place));
            state.change(handle -> Backup.unpack(handle, path));
            return state;
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    private static SQLiteConfig durable() {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setCacheSize(-WRITE_CACHE_KIB);
        config.setJournalSizeLimit(IDLE_LOG_BYTES);
        config.setWalAutocheckpoint(LOG_PAGES);
        config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        config.enforceForeignKeys(true);
        config.setGetGeneratedKeys(false);
        return config;
    }

    public static DataSource source(Path file, SQLiteConfig config) {
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        return source;
    }

    @Override
    public <T> T write(Function<Handle, T> work) {
        turn.lock();
        try {
            return writer.transact("write", work);
        } finally {
            turn.unlock();
        }
    }

    @Override
    public <T> T read(Function<Handle, T> work) {
        return readers.transact("read", work);
    }

    @Override
    public void lock(Handle handle, String name) {
        // The only writer already excludes everyone.
    }

    @Override
    public Optional<DataSource> cluster() {
        return Optional.empty();
    }

    @Override
    public void close() {
        turn.lock();
        try (folder;
                writer) {
            readers.close();
        } finally {
            turn.unlock();
        }
    }
}
