package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.follow.FollowedFile.Place;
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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;

/** An object never grows, so it is fetched once, and again only if it is overwritten. */
public final class S3Follower implements Follower {
    private static final int FETCHED_AT_ONCE = 16;

    private final FileTable table;
    private final S3Glob glob;
    private final S3Buckets buckets;
    private final Path folder;

    /** The objects that are still to be read, in order, and where each is or will be downloaded. */
    private final Map<FileVersion, Path> downloads = new LinkedHashMap<>();

    public S3Follower(FileTable table, S3Glob glob, S3Buckets buckets, Path folder) {
        this.table = table;
        this.glob = glob;
        this.buckets = buckets;
        this.folder = folder;
    }

    @Override
    public Look look(List<FollowedFile> known, Instant since, boolean byTime) throws IOException {
        // Only a load that failed leaves any.
        for (Path unread : downloads.values()) {
            Files.deleteIfExists(unread);
        }
        downloads.clear();
        Map<String, FollowedFile> missing = new LinkedHashMap<>();
        known.forEach(file -> missing.put(file.name(), file));
        int nextId = FollowedFile.nextId(known);
        Look look = new Look(new ArrayList<>(), new HashSet<>());
        for (FileVersion object : glob.objects(since)) {
            FollowedFile file = missing.remove(object.name());
            if (file != null && file.version().identity().equals(object.identity())) {
                look.files().add(file.at(object, Place.CURRENT));
            } else {
                downloads.put(object, folder.resolve(UUID.randomUUID().toString()));
                look.toRead().add(nextId);
                look.files()
                        .add(new FollowedFile(
                                nextId++, object.name(), object, Place.CURRENT, false, ReadProgress.NONE));
            }
        }
        if (table.isLog()) {
            missing.values().forEach(file -> look.files().add(file.at(file.version(), Place.GONE)));
        }
        return look;
    }

    @Override
    public Content open(FollowedFile file) throws IOException {
        Path download = Objects.requireNonNull(downloads.get(file.version()));
        if (Files.notExists(download)) {
            buckets.download(downloads.entrySet().stream()
                    .limit(FETCHED_AT_ONCE)
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        }
        downloads.remove(file.version());
        return Content.ofDownload(file.version(), download);
    }
}
