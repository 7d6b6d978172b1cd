package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.alerting.store.database.StoredJson;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** The clicks of a lone daemon, a file each. SQLite has one writer, which a large evaluation holds for too long. */
record ClickFiles(Path folder) implements Clicks {
    @Override
    public void add(Received received) {
        try {
            Path partial = Files.createTempFile(Files.createDirectories(folder), "click", ".partial");
            Files.writeString(partial, StoredJson.write(received), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(partial, fileOf(received), StandardCopyOption.ATOMIC_MOVE);
            try (FileChannel entries = FileChannel.open(folder)) {
                entries.force(true);
            }
        } catch (IOException e) {
            throw new StoreException("cannot store a click in " + folder, e);
        }
    }

    @Override
    public List<Received> waiting() {
        List<Received> all = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.json")) {
                for (Path file : files) {
                    all.add(StoredJson.read(Files.readString(file), Received.class));
                }
            } catch (IOException e) {
                throw new StoreException("cannot read the clicks in " + folder, e);
            }
        }
        return all;
    }

    @Override
    public void remove(Received received) {
        try {
            Files.deleteIfExists(fileOf(received));
        } catch (IOException e) {
            throw new StoreException("cannot remove a click from " + folder, e);
        }
    }

    private Path fileOf(Received received) {
        return folder.resolve(received.id() + ".json");
    }
}
