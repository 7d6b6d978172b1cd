package dev.belfry.rules.read;

import dev.belfry.rules.config.RuleTable;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.RowPath;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The text of a rules folder, by relative path. Two scans are equal if nothing changed between them.
 *
 * @param tests the files named {@code *.test.yaml}
 * @param unreadable by the relative path of a file or folder; "" is the rules folder itself
 */
public record RuleFiles(Map<String, String> rules, Map<String, String> tests, Map<String, Problem> unreadable) {
    /** Room for the most monitors that are allowed, at 400 characters each. */
    private static final int MAX_CHARACTERS = 40_000_000;

    private static final Pattern YAML = Pattern.compile("(?is).*\\.ya?ml");
    private static final Pattern TEST = Pattern.compile("(?is).*\\.test\\.ya?ml");

    public static RuleFiles of(Map<String, String> rules) {
        Map<String, String> texts = new TreeMap<>(rules);
        texts.replaceAll((path, text) -> TextFiles.composed(text));
        return new RuleFiles(texts, Map.of(), Map.of());
    }

    /** Follows links and skips hidden entries, so a Kubernetes ConfigMap's files are each seen once. */
    public static RuleFiles scan(Path folder) {
        RuleFiles found = new RuleFiles(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        try {
            if (Files.isDirectory(folder)) {
                Files.walkFileTree(
                        folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new Scan(folder, found));
            } else {
                found.unreadable.put(
                        "",
                        Place.startOf(folder.toString())
                                .error(
                                        "there is no such rules folder; create it, or set \"rules\" in the configuration"));
            }
        } catch (IOException e) {
            found.unreadable.put(
                    "",
                    Place.startOf(folder.toString()).error("the rules folder cannot be read: " + TextFiles.reason(e)));
        }
        return found;
    }

    /** These files, and the rows of a rule table as further ones. */
    public RuleFiles withRows(RuleTable table, Map<String, String> textsByName) {
        Map<String, String> all = new TreeMap<>(rules);
        textsByName.forEach((name, text) -> all.put(table.fileOf(name), text));
        return new RuleFiles(all, tests, unreadable);
    }

    /** Whether a file may still be there although it was not read. */
    boolean hides(String file) {
        return !RowPath.isRow(file)
                && unreadable.keySet().stream()
                        .anyMatch(path -> path.isEmpty() || file.equals(path) || file.startsWith(path + "/"));
    }

    private static final class Scan extends SimpleFileVisitor<Path> {
        private final Path root;
        private final RuleFiles found;
        private long characters;

        Scan(Path root, RuleFiles found) {
            this.root = root;
            this.found = found;
        }

        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return isHidden(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            String path = relative(file);
            if (attributes.isSymbolicLink()) {
                report(file, "this link leads nowhere; repair or remove it");
            } else if (!isHidden(file) && YAML.matcher(path).matches()) {
                try {
                    (TEST.matcher(path).matches() ? found.tests : found.rules)
                            .put(path, TextFiles.composed(TextFiles.read(file)));
                } catch (IllegalArgumentException e) {
                    report(file, String.valueOf(e.getMessage()));
                }
            }
            characters += found.rules.getOrDefault(path, "").length();
            if (characters > MAX_CHARACTERS) {
                found.rules.clear();
                report(root, "the rule files hold more than 40,000,000 characters in all; use for_each, or \"by\"");
                return FileVisitResult.TERMINATE;
            }
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFileFailed(Path file, IOException e) {
            report(
                    file,
                    e instanceof FileSystemLoopException
                            ? "this link leads back to a folder above it; remove it"
                            : "this cannot be read: " + TextFiles.reason(e));
            return FileVisitResult.CONTINUE;
        }

        private void report(Path file, String cause) {
            if (!isHidden(file)) {
                found.unreadable.put(
                        relative(file),
                        Place.startOf(file.equals(root) ? root.toString() : relative(file))
                                .error(cause));
            }
        }

        private boolean isHidden(Path entry) {
            return !entry.equals(root) && String.valueOf(entry.getFileName()).startsWith(".");
        }

        private String relative(Path file) {
            return root.relativize(file).toString().replace(File.separatorChar, '/');
        }
    }
}
