package dev.belfry.engine.alerting.store.database;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One daemon's lock on its state folder. The system releases it when the process dies. */
public final class LockedFolder implements AutoCloseable {
    // Closing any channel to a file drops the process's lock on it, so a second one is never opened.
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final FileChannel lock;

    private LockedFolder(Path folder, FileChannel lock) {
        this.folder = folder;
        this.lock = lock;
    }

    public static Path databaseIn(Path folder) {
        return folder.resolve("belfry.db");
    }

    static Path existingDatabaseIn(Path folder) {
        if (Files.notExists(databaseIn(folder))) {
            throw new StoreException("there is no state in " + folder);
        }
        return databaseIn(folder);
    }

    static LockedFolder hold(Path folder) {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            return lock(folder.toRealPath());
        } catch (IOException e) {
            throw new StoreException("cannot use " + folder + " as the state folder", e);
        }
    }

    private static synchronized LockedFolder lock(Path folder) throws IOException {
        if (!HELD.contains(folder)) {
            FileChannel lock = openPrivately(folder.resolve("belfry.lock"));
            if (lock.tryLock() != null) {
                // SQLite gives its other files the permissions of this one.
                openPrivately(databaseIn(folder)).close();
                HELD.add(folder);
                return new LockedFolder(folder, lock);
            }
            lock.close();
        }
        throw new StoreException("another Belfry is running on the state folder " + folder
                + "; stop it, or give this one its own `state`");
    }

    /** Creates the file, if need be, for its owner alone. */
    static FileChannel openPrivately(Path file) throws IOException {
        return FileChannel.open(
                file,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    @Override
    public void close() {
        try {
            lock.close();
            HELD.remove(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
