package dev.belfry.engine.alerting.daemon.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RuleWatcherTest {
    @TempDir
    Path folder;

    private final List<Map<String, String>> loaded = new ArrayList<>();

    private RuleWatcher watching() {
        var watcher = new RuleWatcher(folder, files -> loaded.add(files.rules()));
        watcher.loadNow();
        loaded.clear();
        return watcher;
    }

    @Test
    void aFileIsLoadedOnlyOnceItHasStoppedChanging() throws IOException {
        RuleWatcher watcher = watching();
        for (String piece : List.of("moni", "monitors:", "monitors: []")) {
            Files.writeString(folder.resolve("a.yaml"), piece);
            watcher.look();
        }
        watcher.look();
        watcher.look();
        assertThat(loaded).containsExactly(Map.of("a.yaml", "monitors: []"));
    }

    @Test
    void aConfigMapsSwappedLinkIsAChange() throws IOException {
        for (String version : List.of("..v1", "..v2")) {
            Files.writeString(Files.createDirectory(folder.resolve(version)).resolve("a.yaml"), "# " + version);
        }
        Files.createSymbolicLink(folder.resolve("..data"), Path.of("..v1"));
        Files.createSymbolicLink(folder.resolve("a.yaml"), Path.of("..data/a.yaml"));
        RuleWatcher watcher = watching();
        Files.move(
                Files.createSymbolicLink(folder.resolve("..next"), Path.of("..v2")),
                folder.resolve("..data"),
                StandardCopyOption.ATOMIC_MOVE);
        watcher.look();
        watcher.look();
        assertThat(loaded).containsExactly(Map.of("a.yaml", "# ..v2"));
    }
}
