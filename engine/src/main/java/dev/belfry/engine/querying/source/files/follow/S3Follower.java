package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.listing.FileVersion;
import dev.belfry.engine.querying.source.files.listing.S3Buckets;
import dev.belfry.engine.querying.source.files.listing.S3Glob;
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
import java.util.Set;
import java.util.UUID;

/** An object never grows, so it is fetched once, and again only if it is overwritten. */
public record S3Follower(FileTable table, S3Glob glob, S3Buckets buckets, Path folder) implements Follower {
    @Override
    public Look look(List<FollowedFile> known, Instant since) throws IOException {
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
        return new Look(files, toRead);
    }

    @Override
    public Content open(FollowedFile file) throws IOException {
        Path download =
                Files.createDirectories(folder).resolve(UUID.randomUUID().toString());
        buckets.download(file.version(), download);
        return Content.ofDownload(file.version(), download);
    }
}
