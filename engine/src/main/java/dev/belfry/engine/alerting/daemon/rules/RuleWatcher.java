package dev.belfry.engine.alerting.daemon.rules;

import dev.belfry.rules.read.RuleFiles;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Notices changed rule files by reading them, which works on every file system and through a swapped symbolic link. A
 * change counts once two looks in a row agree, so a file that is being written is left alone.
 */
public final class RuleWatcher {
    private final Path folder;
    private final Consumer<RuleFiles> load;
    private @Nullable RuleFiles loaded;
    private @Nullable RuleFiles seen;

    public RuleWatcher(Path folder, Consumer<RuleFiles> load) {
        this.folder = folder;
        this.load = load;
    }

    public synchronized void look() {
        RuleFiles files = RuleFiles.scan(folder);
        boolean steady = files.equals(seen);
        seen = files;
        if (steady && !files.equals(loaded)) {
            load.accept(files);
            loaded = files;
        }
    }

    public synchronized void loadNow() {
        seen = RuleFiles.scan(folder);
        load.accept(seen);
        loaded = seen;
    }
}
