package dev.belfry.engine.querying.source.files.listing;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects that match an {@code s3://} glob, without those in date folders that are too old to be needed. */
public final class S3Glob {
    private static final int MAX_OBJECTS = 100_000;
    private static final long MAX_BYTES = 20_000_000_000L;

    /** Each listing is a paid request, so the statements of one evaluation share one. */
    private static final Duration LISTING_KEPT = Duration.ofSeconds(5);

    private record Listing(LocalDate firstDay, Instant at, List<FileVersion> objects) {}

    private final String pattern;
    private final S3Buckets buckets;
    private final InstantSource clock;
    private @Nullable Listing last;

    public S3Glob(String pattern, S3Buckets buckets, InstantSource clock) {
        this.pattern = pattern;
        this.buckets = buckets;
        this.clock = clock;
    }

    /** In the order of their names. */
    public List<FileVersion> objects(Instant since) throws IOException {
        // A folder's date may be that of any zone.
        LocalDate firstDay = LocalDate.ofInstant(since, ZoneOffset.ofHours(-12));
        if (last == null
                || !last.firstDay().equals(firstDay)
                || !clock.instant().isBefore(last.at().plus(LISTING_KEPT))) {
            try {
                List<FileVersion> objects = new Walk(firstDay).run();
                last = new Listing(firstDay, clock.instant(), objects);
            } catch (PatternSyntaxException e) {
                throw Glob.invalid(pattern, e);
            }
        }
        return last.objects();
    }

    private final class Walk {
        private final String[] parts = pattern.split("/", -1);
        private final List<Predicate<String>> matchers =
                Stream.of(parts).map(S3Glob::matcher).toList();
        private final Map<String, FileVersion> found = new TreeMap<>();
        private final TreeMap<LocalDate, List<String>> skipped = new TreeMap<>();
        private LocalDate firstDay;
        private long bytes;

        Walk(LocalDate firstDay) {
            this.firstDay = firstDay;
        }

        List<FileVersion> run() throws IOException {
            Matcher wildcard = Glob.WILDCARD.matcher(pattern);
            String prefix = wildcard.find() ? pattern.substring(0, wildcard.start()) : pattern;
            // A date that the pattern spells out is wanted, however old it is.
            list(
                    prefix,
                    FolderNames.days(prefix)
                            .filter(days -> days.last().isBefore(firstDay))
                            .isPresent());
            // A table that has stopped still shows its last day, so that it is stale and not missing.
            while (found.isEmpty() && !skipped.isEmpty()) {
                Map.Entry<LocalDate, List<String>> newest = skipped.pollLastEntry();
                firstDay = newest.getKey();
                for (String folder : newest.getValue()) {
                    visit(folder);
                }
            }
            return List.copyOf(found.values());
        }

        private void visit(String folder) throws IOException {
            Optional<FolderNames.Days> days = FolderNames.days(folder);
            if (days.isPresent() && days.get().last().isBefore(firstDay)) {
                skipped.computeIfAbsent(days.get().last(), day -> new ArrayList<>())
                        .add(folder);
            } else {
                list(folder, days.isPresent() && !days.get().first().isBefore(firstDay));
            }
        }

        private void list(String prefix, boolean deep) throws IOException {
            buckets.list(prefix, deep, (objects, folders) -> {
                for (FileVersion object : objects) {
                    if (matches(object.name().split("/", -1), 0, 0, true)) {
                        add(object);
                    }
                }
                for (String folder : folders) {
                    if (matches(folder.split("/"), 0, 0, false)) {
                        visit(folder);
                    }
                }
            });
        }

        private void add(FileVersion object) throws BadFile {
            found.put(object.name(), object);
            bytes += object.size();
            if (found.size() > MAX_OBJECTS || bytes > MAX_BYTES) {
                throw new BadFile(pattern + " has more than 100,000 objects or 20 GB to read, which is the limit;"
                        + " narrow the path, or keep the objects in date folders and give each monitor a window");
            }
        }

        /** @param whole false for a folder, which needs only to lead to a match */
        private boolean matches(String[] names, int name, int part, boolean whole) {
            if (name == names.length || part == parts.length) {
                return name == names.length && (part == parts.length) == whole;
            }
            boolean fits = matchers.get(part).test(names[name]);
            if (parts[part].equals("**")) {
                return matches(names, name, part + 1, whole)
                        || (fits && matches(names, name + 1, part, whole))
                        || (fits && matches(names, name + 1, part + 1, whole));
            }
            return fits && matches(names, name + 1, part + 1, whole);
        }
    }

    /** Wildcards pass over hidden names, and over the markers and unfinished output of Spark and Hive. */
    private static Predicate<String> matcher(String part) {
        if (!Glob.WILDCARD.matcher(part).find()) {
            return part::equals;
        }
        var glob = FileSystems.getDefault().getPathMatcher("glob:" + part);
        return name -> !name.isEmpty()
                && (part.charAt(0) == name.charAt(0) || !name.matches("(?s)\\..*|_SUCCESS|_temporary"))
                && glob.matches(Path.of(name));
    }
}
