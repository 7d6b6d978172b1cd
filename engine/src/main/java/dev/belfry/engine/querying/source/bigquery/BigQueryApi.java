package dev.belfry.engine.querying.source.bigquery;

import com.google.api.client.googleapis.json.GoogleJsonError;
import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.HttpBackOffIOExceptionHandler;
import com.google.api.client.http.HttpBackOffUnsuccessfulResponseHandler;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpResponseException;
import com.google.api.client.http.HttpUnsuccessfulResponseHandler;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.client.util.ExponentialBackOff;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.BigqueryScopes;
import com.google.auth.http.HttpCredentialsAdapter;
import com.google.auth.oauth2.GoogleCredentials;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.SourceException.Kind;
import dev.belfry.engine.querying.source.call.Failures;
import dev.belfry.rules.config.SourceConfig;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes Google's client, and says what its failures mean. */
final class BigQueryApi {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int READ_MILLIS = 60_000;
    private static final int RETRIES = 2;

    /** With one of these reasons, no other statement would fare better. */
    private static final Set<String> OF_THE_PROJECT =
            Set.of("accessNotConfigured", "billingNotEnabled", "quotaExceeded", "backendError");

    private BigQueryApi() {}

    static Bigquery client(SourceConfig.BigQuery config) throws IOException {
        HttpCredentialsAdapter login = new HttpCredentialsAdapter(
                credentials(config.credentialsFile()).createScoped(BigqueryScopes.CLOUD_PLATFORM));
        Bigquery.Builder builder = new Bigquery.Builder(
                        new NetHttpTransport(), GsonFactory.getDefaultInstance(), request -> prepare(request, login))
                .setApplicationName("belfry");
        return (config.endpoint() == null ? builder : builder.setRootUrl(config.endpoint())).build();
    }

    private static GoogleCredentials credentials(@Nullable Path file) throws IOException {
        if (file == null) {
            return GoogleCredentials.getApplicationDefault();
        }
        if (!Files.isReadable(file)) {
            throw new IOException("the credentials file " + file + " does not exist or cannot be read");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return GoogleCredentials.fromStream(in);
        } catch (IOException | IllegalArgumentException | ClassCastException e) {
            // The parser's own words may quote the key.
            throw new IOException(file + " is not a JSON key of Google's, whole and as it was downloaded");
        }
    }

    /** Every request can be repeated: it only reads, or names its job. */
    private static void prepare(HttpRequest request, HttpCredentialsAdapter login) throws IOException {
        login.initialize(request);
        HttpUnsuccessfulResponseHandler pause = new HttpBackOffUnsuccessfulResponseHandler(new ExponentialBackOff())
                .setBackOffRequired(response -> response.getStatusCode() >= 500 || response.getStatusCode() == 429);
        request.setConnectTimeout(CONNECT_MILLIS)
                .setReadTimeout(READ_MILLIS)
                .setNumberOfRetries(RETRIES)
                .setIOExceptionHandler(new HttpBackOffIOExceptionHandler(new ExponentialBackOff()))
                .setUnsuccessfulResponseHandler(
                        (sent, response, mayRetry) -> login.handleResponse(sent, response, mayRetry)
                                || pause.handleResponse(sent, response, mayRetry));
    }

    static boolean hasStatus(IOException failure, int status) {
        return failure instanceof HttpResponseException response && response.getStatusCode() == status;
    }

    static SourceException failure(IOException failure, Failures failures) {
        if (!(failure instanceof GoogleJsonResponseException response) || response.getDetails() == null) {
            return failures.unreachable(failure);
        }
        GoogleJsonError error = response.getDetails();
        List<GoogleJsonError.ErrorInfo> causes = Objects.requireNonNullElse(error.getErrors(), List.of());
        String reason = causes.isEmpty() ? null : causes.get(0).getReason();
        return hasStatus(failure, 401)
                ? failures.unreachable(new IOException(error.getMessage()))
                : failure(reason, error.getMessage(), failures);
    }

    static SourceException failure(@Nullable String reason, @Nullable String message, Failures failures) {
        String said = String.valueOf(message);
        if (OF_THE_PROJECT.contains(String.valueOf(reason)) || said.contains("bigquery.jobs.create")) {
            return failures.of(Kind.UNREACHABLE, "", new IOException(said));
        }
        String advice = "bytesBilledLimitExceeded".equals(reason)
                ? " Read less, as with a `time` that the table is partitioned by, or raise the source's max_bytes_billed"
                : "";
        return failures.of(Kind.STATEMENT, "", new IOException(said + advice));
    }
}
