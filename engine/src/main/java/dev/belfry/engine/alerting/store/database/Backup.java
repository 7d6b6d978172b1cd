package dev.belfry.engine.alerting.store.database;

import dev.belfry.engine.querying.source.files.store.RowStore;
import dev.belfry.engine.support.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.sqlite.SQLiteConfig;

/**
 * A consistent copy of SQLite state, made while its daemon runs. It is one file: the stored rows of file tables are
 * packed into a table of the copy, and unpacked when a daemon first opens it.
 */
public final class Backup {
    private static final int PART_BYTES = 1 << 20;

    private Backup() {}

    /** The file must not exist. It is for its owner alone, and appears only once it is complete. */
    public static void write(Path folder, Path file) throws IOException {
        Path state = LockedFolder.existingDatabaseIn(folder);
        Path target = file.toAbsolutePath();
        if (Files.exists(target)) {
            throw new StoreException(file + " exists; name a new file for the backup");
        }
        Path parent = Objects.requireNonNull(target.getParent());
        if (!Files.isDirectory(parent)) {
            throw new StoreException("there is no folder " + parent + " for the backup");
        }
        Path partial = Files.createTempFile(parent, ".belfry-backup", ".partial");
        try {
            open(state).useHandle(handle -> handle.execute("vacuum into ?", partial.toString()));
            open(partial).useTransaction(handle -> RowStore.copyAll(folder, rows -> pack(handle, folder, rows)));
            try (FileChannel written = LockedFolder.openPrivately(partial)) {
                written.force(true);
            }
            Files.move(partial, target);
        } catch (JdbiException e) {
            throw new StoreException("cannot back up " + state, e);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Does nothing unless the folder's database is a backup that has just been put there. */
    static void unpack(Handle handle, Path folder) {
        if (handle.select("select 1 from sqlite_master where name = 'backup_files'")
                .mapTo(int.class)
                .findOne()
                .isEmpty()) {
            return;
        }
        try {
            Folders.delete(Files.createDirectories(RowStore.folderIn(folder)));
            for (String path : handle.select("select distinct path from backup_files")
                    .mapTo(String.class)
                    .list()) {
                unpack(handle, path, folder);
            }
        } catch (IOException e) {
            throw new StoreException("cannot restore the rows of file tables in " + folder, e);
        }
        handle.execute("drop table backup_files");
    }

    private static void pack(Handle handle, Path folder, Path file) throws IOException {
        handle.execute("create table if not exists backup_files (path text, bytes blob)");
        try (InputStream in = Files.newInputStream(file)) {
            for (byte[] part = in.readNBytes(PART_BYTES); part.length > 0; part = in.readNBytes(PART_BYTES)) {
                handle.execute(
                        "insert into backup_files values (?, ?)",
                        RowStore.folderIn(folder).relativize(file).toString(),
                        part);
            }
        }
    }

    private static void unpack(Handle handle, String path, Path folder) throws IOException {
        Path file = RowStore.folderIn(folder).resolve(path).normalize();
        if (!file.startsWith(RowStore.folderIn(folder).normalize())) {
            throw new IOException("the backup names " + path + ", which is outside the folder");
        }
        Files.createDirectories(file.resolveSibling(""));
        try (FileChannel written = LockedFolder.openPrivately(file)) {
            for (byte[] part : handle.select("select bytes from backup_files where path = ? order by rowid", path)
                    .mapTo(byte[].class)) {
                Channels.newOutputStream(written).write(part);
            }
            written.force(true);
        }
    }

    private static Jdbi open(Path database) {
        return Jdbi.create(SqliteState.source(database, new SQLiteConfig()));
    }
}
