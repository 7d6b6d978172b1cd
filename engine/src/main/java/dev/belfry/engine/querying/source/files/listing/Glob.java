package dev.belfry.engine.querying.source.files.listing;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** An absolute path in which names may hold wildcards, and {@code **} stands for any depth of folders. */
public record Glob(String pattern) {
    static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    /** In the order of their paths. */
    public List<FileVersion> files() throws IOException {
        Path path = Path.of(pattern).toAbsolutePath();
        Set<Path> found = new TreeSet<>();
        try {
            collect(Objects.requireNonNull(path.getRoot()), path, 0, found);
        } catch (PatternSyntaxException e) {
            throw invalid(pattern, e);
        }
        List<FileVersion> files = new ArrayList<>();
        for (Path file : found) {
            FileVersion.of(file).ifPresent(files::add);
        }
        return files;
    }

    static BadFile invalid(String pattern, PatternSyntaxException cause) {
        return new BadFile(pattern + " is not a valid glob: " + cause.getDescription());
    }

    public static BadFile noMatch(String pattern) {
        return new BadFile(
                Files.isDirectory(Path.of(pattern))
                        ? pattern + " is a folder; name its files, as in " + Path.of(pattern, "*.csv")
                        : "no file matches " + pattern);
    }

    private static void collect(Path at, Path pattern, int depth, Set<Path> found) throws IOException {
        if (depth == pattern.getNameCount()) {
            if (Files.isRegularFile(at)) {
                found.add(at);
            }
            return;
        }
        String name = pattern.getName(depth).toString();
        if (!WILDCARD.matcher(name).find() || Files.exists(at.resolve(name))) {
            collect(at.resolve(name), pattern, depth + 1, found);
            return;
        }
        boolean anyDepth = name.equals("**");
        if (anyDepth) {
            collect(at, pattern, depth + 1, found);
        }
        for (Path child : children(at, name)) {
            boolean descends = anyDepth && Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS);
            collect(child, pattern, descends ? depth : depth + 1, found);
        }
    }

    /** As in a shell, a wildcard passes over hidden names, which is where editors and copies keep unfinished files. */
    private static List<Path> children(Path folder, String name) throws IOException {
        List<Path> children = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, name)) {
                entries.forEach(children::add);
            }
        }
        children.removeIf(child -> String.valueOf(child.getFileName()).startsWith(".") && !name.startsWith("."));
        return children;
    }
}
