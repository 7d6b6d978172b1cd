package dev.belfry.notifiers.http;

import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.SendResult.RetryLater;
import dev.belfry.notifiers.text.Redactor;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Call;
import okhttp3.Credentials;
import okhttp3.FormBody;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** The URL of a service. Redirects are not followed, and no cause shows the URL's path or a secret. */
public final class Endpoint {
    private static final int ANSWER_BYTES = 256 * 1024;
    private static final int LIST_BYTES = 8 * 1024 * 1024;
    private static final MediaType JSON = MediaType.get("application/json; charset=utf-8");
    private static final MediaType FILE = MediaType.get("application/octet-stream");
    /** Shorter parts of a URL or a header are words such as "v2" and "Bearer". */
    private static final int SHORTEST_SECRET_PART = 8;

    /** Whether one post may reach the service twice. */
    public enum Repeats {
        /** Connections stay open, and a request is repeated if its connection turns out to be stale. */
        HARMLESS,
        /** Each request has a connection of its own, which cannot be stale, and is written at most once. */
        NEVER
    }

    private final String service;
    private final @Nullable HttpUrl url;
    private final Repeats repeats;
    private final Redactor redactor;

    /** @param service what causes call it */
    public Endpoint(String service, String url, Repeats repeats, Collection<String> secrets) {
        this.service = service;
        this.url = HttpUrl.parse(url);
        this.repeats = repeats;
        this.redactor = new Redactor(Stream.concat(Stream.of(url), secrets.stream())
                .flatMap(Endpoint::withParts)
                .toList());
    }

    /** Posts once, and has {@code reader} judge the answer if one comes. */
    public SendResult post(
            byte[] json, Map<String, String> headers, CallDeadline deadline, Function<Answer, SendResult> reader) {
        try {
            return reader.apply(call(url(), new Body(json, JSON, repeats), headers, deadline));
        } catch (CallFailed e) {
            return e.result();
        }
    }

    public Answer postForm(Map<String, String> fields, Map<String, String> headers, CallDeadline deadline)
            throws CallFailed {
        var form = new FormBody.Builder();
        fields.forEach(form::add);
        return call(url(), form.build(), headers, deadline);
    }

    public Answer postFile(byte[] content, CallDeadline deadline) throws CallFailed {
        return call(url(), new Body(content, FILE, repeats), Map.of(), deadline);
    }

    /** @param path the segments that follow the URL's own */
    public Answer get(
            List<String> path, Map<String, List<String>> query, Map<String, String> headers, CallDeadline deadline)
            throws CallFailed {
        HttpUrl.Builder target = url().newBuilder();
        path.forEach(target::addPathSegment);
        query.forEach((name, values) -> values.forEach(value -> target.addQueryParameter(name, value)));
        return call(target.build(), null, headers, deadline);
    }

    private HttpUrl url() throws CallFailed {
        if (url == null) {
            throw new CallFailed(new Rejected("the URL of " + service + " is not a valid http or https URL"));
        }
        return url;
    }

    private Answer call(HttpUrl target, @Nullable RequestBody body, Map<String, String> headers, CallDeadline deadline)
            throws CallFailed {
        Call call = HttpClient.SHARED.newCall(request(target, checked(headers), body));
        call.timeout().timeout(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
        try (Response response = call.execute()) {
            String text = response.peekBody(body instanceof Body ? ANSWER_BYTES : LIST_BYTES)
                    .string();
            return new Answer(service, response.code(), text, response.headers(), retryAfter(response), redactor);
        } catch (InterruptedIOException e) {
            throw new CallFailed(new RetryLater(service + " did not answer in time"));
        } catch (IOException | IllegalArgumentException e) {
            // OkHttp throws the latter at some malformed answers.
            throw new CallFailed(new RetryLater("cannot reach " + service + ": " + redactor.describe(e)));
        }
    }

    private Headers checked(Map<String, String> headers) throws CallFailed {
        try {
            return Headers.of(headers);
        } catch (IllegalArgumentException e) {
            // OkHttp's message quotes the value.
            throw new CallFailed(
                    new Rejected("a header or token for " + service + " holds a character that HTTP does not allow"));
        }
    }

    private Request request(HttpUrl target, Headers headers, @Nullable RequestBody body) {
        var request = new Request.Builder().url(target).headers(headers).method(body == null ? "GET" : "POST", body);
        if (headers.get("User-Agent") == null) {
            request.header("User-Agent", "Belfry");
        }
        if (!target.username().isEmpty()) {
            request.header(
                    "Authorization", Credentials.basic(target.username(), target.password(), StandardCharsets.UTF_8));
        }
        if (repeats == Repeats.NEVER) {
            request.header("Connection", "close");
        }
        return request.build();
    }

    private static @Nullable Duration retryAfter(Response response) {
        String header = response.header("Retry-After");
        if (header == null) {
            return null;
        }
        Instant until = response.headers().getInstant("Retry-After");
        Instant now = Objects.requireNonNullElse(
                response.headers().getInstant("Date"), Instant.ofEpochMilli(response.receivedResponseAtMillis()));
        return until == null || until.isBefore(now)
                ? Answer.seconds(header).orElse(null)
                : Duration.between(now, until);
    }

    private static Stream<String> withParts(String secret) {
        // Host names stay, since a cause is little use without them.
        String withoutHost = secret.replaceFirst("^\\w+://([^/@]*@)?[^/?]*", "$1");
        return Stream.concat(
                Stream.of(secret),
                Pattern.compile("[/?&=:@\\s]")
                        .splitAsStream(withoutHost)
                        .filter(part -> part.length() >= SHORTEST_SECRET_PART));
    }

    private static final class Body extends RequestBody {
        private final byte[] content;
        private final MediaType type;
        private final Repeats repeats;

        Body(byte[] content, MediaType type, Repeats repeats) {
            this.content = content;
            this.type = type;
            this.repeats = repeats;
        }

        @Override
        public MediaType contentType() {
            return type;
        }

        @Override
        public long contentLength() {
            return content.length;
        }

        @Override
        public boolean isOneShot() {
            return repeats == Repeats.NEVER;
        }

        @Override
        public void writeTo(BufferedSink sink) throws IOException {
            sink.write(content);
        }
    }
}
