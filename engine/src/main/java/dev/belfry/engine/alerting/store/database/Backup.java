package dev.belfry.engine.alerting.store.database;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Objects;
import org.sqlite.SQLiteConfig;

/** A consistent copy of SQLite state, made while its daemon runs. */
public final class Backup {
    private Backup() {}

    /** The file must not exist. It is for its owner alone, and appears only once it is complete. */
    public static void write(Path folder, Path file) throws IOException {
        Path state = StateFolder.existingDatabaseIn(folder);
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
            copy(state, partial);
            try (FileChannel written = StateFolder.openPrivately(partial)) {
                written.force(true);
            }
            Files.move(partial, target);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static void copy(Path state, Path empty) {
        try (Connection connection =
                        SqliteState.source(state, new SQLiteConfig()).getConnection();
                PreparedStatement vacuum = connection.prepareStatement("vacuum into ?")) {
            vacuum.setString(1, empty.toString());
            vacuum.execute();
        } catch (SQLException e) {
            throw new StoreException("cannot back up " + state, e);
        }
    }
}
