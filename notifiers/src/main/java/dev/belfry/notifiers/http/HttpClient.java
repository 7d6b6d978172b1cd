package dev.belfry.notifiers.http;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;

/** The one client of all notifiers. It is built at the first request, because setting up TLS is slow. */
public final class HttpClient {
    public static final OkHttpClient SHARED = new OkHttpClient.Builder()
            .connectionPool(new ConnectionPool(64, 1, TimeUnit.MINUTES))
            // A call that times out on a dead HTTP/2 connection would leave it in the pool for the next.
            .protocols(List.of(Protocol.HTTP_1_1))
            .followRedirects(false)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .build();

    private HttpClient() {}
}
