package dev.belfry.engine.querying.source.files.listing;

import dev.belfry.engine.support.SideBySide;
import dev.belfry.rules.config.SourceConfig;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** All that touches the AWS SDK. Objects and folders go by their {@code s3://} addresses. */
public final class S3Buckets implements Closeable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** Takes a listing, a page at a time. */
    interface Pages {
        void accept(List<FileVersion> objects, List<String> folders) throws IOException;
    }

    private final SourceConfig.S3 settings;
    private @Nullable S3Client client;

    public S3Buckets(SourceConfig.S3 settings) {
        this.settings = settings;
    }

    /** @param deep whether to list the objects of the folders below, in place of those folders */
    void list(String prefix, boolean deep, Pages pages) throws IOException {
        String root = "s3://" + bucket(prefix) + "/";
        try {
            for (ListObjectsV2Response page : client().listObjectsV2Paginator(request ->
                    request.bucket(bucket(prefix)).prefix(key(prefix)).delimiter(deep ? null : "/"))) {
                pages.accept(
                        page.contents().stream()
                                .map(object -> new FileVersion(
                                        root + object.key(), object.size(), object.lastModified(), identity(object)))
                                .toList(),
                        page.commonPrefixes().stream()
                                .map(folder -> root + folder.prefix())
                                .toList());
            }
        } catch (SdkException e) {
            throw new IOException("cannot list " + prefix + ": " + e.getMessage(), e);
        }
    }

    /** Fetches these objects side by side, each to its path. A file that is there is whole. */
    public void download(Map<FileVersion, Path> objects) throws IOException {
        Optional<IOException> failure =
                SideBySide.map(objects.entrySet(), object -> download(object.getKey(), object.getValue())).stream()
                        .flatMap(Optional::stream)
                        .findFirst();
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
            client = null;
        }
    }

    private Optional<IOException> download(FileVersion object, Path to) {
        try {
            Path unfinished = Files.createDirectories(to.resolveSibling("")).resolve("." + to.getFileName());
            Files.deleteIfExists(unfinished);
            client().getObject(request -> request.bucket(bucket(object.name())).key(key(object.name())), unfinished);
            Files.move(unfinished, to, StandardCopyOption.ATOMIC_MOVE);
            return Optional.empty();
        } catch (SdkException | IOException e) {
            return Optional.of(new IOException("cannot fetch " + object.name() + ": " + e.getMessage(), e));
        }
    }

    private synchronized S3Client client() {
        if (client == null) {
            S3ClientBuilder builder = S3Client.builder()
                    .httpClientBuilder(UrlConnectionHttpClient.builder()
                            .connectionTimeout(TIMEOUT)
                            .socketTimeout(TIMEOUT));
            if (settings.endpoint() == null) {
                builder.crossRegionAccessEnabled(true);
            } else {
                // Other servers have no host name for each bucket, and most take this region.
                builder.endpointOverride(URI.create(settings.endpoint()))
                        .forcePathStyle(true)
                        .region(Region.US_EAST_1);
            }
            if (settings.region() != null) {
                builder.region(Region.of(settings.region()));
            }
            if (settings.secretAccessKey() != null) {
                builder.credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(
                        settings.accessKeyId(), settings.secretAccessKey().reveal())));
            }
            client = builder.build();
        }
        return client;
    }

    /** Not every server gives an ETag. */
    private static String identity(S3Object object) {
        return Objects.requireNonNullElse(object.eTag(), object.lastModified() + " " + object.size());
    }

    private static String bucket(String address) {
        return address.split("/", 4)[2];
    }

    private static String key(String address) {
        return address.split("/", 4)[3];
    }
}
