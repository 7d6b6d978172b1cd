package dev.belfry.notifiers.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.http.CallDeadline;
import dev.belfry.notifiers.http.Endpoint;
import dev.belfry.notifiers.http.Endpoint.Repeats;
import dev.belfry.notifiers.json.EventJson;
import dev.belfry.notifiers.text.Ids;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Posts every event. One call makes at most one request, so it can also start a remedy that must not run twice. */
public final class WebhookNotifier implements Notifier {
    private static final int MAX_BYTES = 1_000_000;
    private static final String HMAC = "HmacSHA256";

    private final Endpoint endpoint;
    private final Map<String, String> headers;
    private final @Nullable String secret;
    private final InstantSource clock;
    private final Duration timeout;

    /** @param secret the key of the signature; null to send none */
    public WebhookNotifier(
            String url, Map<String, String> headers, @Nullable String secret, InstantSource clock, Duration timeout) {
        this.endpoint = new Endpoint("the webhook", url, Repeats.NEVER, headers.values());
        this.headers = Map.copyOf(headers);
        this.secret = secret;
        this.clock = clock;
        this.timeout = timeout;
    }

    @Override
    public SendResult send(Notification notification, @Nullable String address, @Nullable String receipt) {
        if (secret != null && secret.isEmpty()) {
            return new SendResult.Rejected("the webhook's secret is empty: set it or leave it out");
        }
        var deadline = CallDeadline.after(timeout);
        byte[] body = EventJson.within(MAX_BYTES, notification);
        String timestamp = Long.toString(clock.instant().getEpochSecond());
        var all = new HashMap<>(headers);
        all.put("X-Belfry-Id", Ids.of(notification));
        all.put("X-Belfry-Timestamp", timestamp);
        if (secret != null) {
            all.put("X-Belfry-Signature", "v1=" + signature(secret, timestamp, body));
        }
        // An unknown receiver may echo secrets in any encoding, so its body is never quoted.
        return endpoint.post(body, all, deadline, answer -> answer.result(""));
    }

    private static String signature(String secret, String timestamp, byte[] body) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), HMAC));
            mac.update((timestamp + ".").getBytes(UTF_8));
            return HexFormat.of().formatHex(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + HMAC, e);
        }
    }
}
