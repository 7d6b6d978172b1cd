package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.listing.S3Buckets;
import dev.belfry.engine.querying.source.files.listing.S3Glob;
import dev.belfry.engine.querying.source.files.text.Content;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** An object never grows, so it is fetched once, and again only if it is overwritten. */
public final class S3Follower implements Follower {
    private static final int FETCHED_AT_ONCE = 16;

    private final FileTable table;
    private final S3Glob glob;
    private final S3Buckets buckets;
    private final Path folder;

    /** The objects that are to be read, in order, and where each is or will be downloaded. */
    private Map<FileVersion, Path> downloads = Map.of();

    public S3Follower(FileTable table, S3Glob glob, S3Buckets buckets, Path folder) {
        this.table = table;
        this.glob = glob;
        this.buckets = buckets;
        this.folder = folder;
    }

    @Override
    public Look look(List<FollowedFile> known, Instant since, boolean byTime) throws IOException {
        Map<String, FollowedFile> missing = new LinkedHashMap<>();
        known.forEach(file -> missing.put(file.name(), file));
        int nextId = known.stream().mapToInt(FollowedFile::id).max().orElse(0) + 1;
        List<FollowedFile> files = new ArrayList<>();
        Set<Integer> toRead = new HashSet<>();
        for (FileVersion object : glob.objects(since)) {
            FollowedFile file = missing.remove(object.name());
            if (file != null && file.version().identity().equals(object.identity())) {
                files.add(file.at(object, FollowedFile.Place.CURRENT));
            } else {
                toRead.add(nextId);
                files.add(new FollowedFile(
                        nextId++, object.name(), object, FollowedFile.Place.CURRENT, false, Progress.NONE));
            }
        }
        if (table.isLog()) {
            missing.values().forEach(file -> files.add(file.at(file.version(), FollowedFile.Place.GONE)));
        }
        plan(files.stream()
                .filter(file -> toRead.contains(file.id()))
                .map(FollowedFile::version)
                .toList());
        return new Look(files, toRead);
    }

    @Override
    public Content open(FollowedFile file) throws IOException {
        Path download = Objects.requireNonNull(downloads.get(file.version()));
        if (Files.notExists(download)) {
            buckets.download(downloads.entrySet().stream()
                    .filter(object -> Files.notExists(object.getValue()))
                    .limit(FETCHED_AT_ONCE)
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        }
        downloads.remove(file.version());
        return Content.ofDownload(file.version(), download);
    }

    /** What a failed load has downloaded and not read serves the next one. */
    private void plan(List<FileVersion> objects) throws IOException {
        Map<FileVersion, Path> left = new HashMap<>(downloads);
        downloads = new LinkedHashMap<>();
        for (FileVersion object : objects) {
            Path earlier = left.remove(object);
            downloads.put(
                    object, earlier == null ? folder.resolve(UUID.randomUUID().toString()) : earlier);
        }
        for (Path unwanted : left.values()) {
            Files.deleteIfExists(unwanted);
        }
    }
}
