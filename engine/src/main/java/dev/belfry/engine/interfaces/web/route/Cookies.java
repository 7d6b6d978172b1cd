package dev.belfry.engine.interfaces.web.route;

import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.interfaces.web.login.Secrets;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.SameSite;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The console's cookies. Browsers share cookies between a host's ports, so each installation has its own names. */
public final class Cookies {
    public enum Name {
        SESSION,
        WANTED,
        ATTEMPT
    }

    private static final String NOTE = "installation";
    private static final int SUFFIX_LENGTH = 8;

    private final String suffix;
    private final boolean https;

    /** The names are derived from the state and the address, so they are the same on every node of a cluster. */
    public Cookies(@Nullable String url, State state) {
        String installation = state.write(handle -> {
            if (state.notes().get(NOTE) == null) {
                state.notes().put(NOTE, Secrets.random());
            }
            return String.valueOf(state.notes().get(NOTE));
        });
        this.suffix = Secrets.derived(installation, "cookies of " + url).substring(0, SUFFIX_LENGTH);
        this.https = url != null && url.regionMatches(true, 0, "https:", 0, 6);
    }

    /** Empty if the browser has none. */
    public String get(Context request, Name name) {
        String kept = Objects.requireNonNullElse(request.cookie(nameOf(name)), "");
        return kept.matches("(?:[^%]|%\\p{XDigit}{2})*+") ? URLDecoder.decode(kept, StandardCharsets.UTF_8) : "";
    }

    /** Lax, and not Strict, so that a link in a chat message or a page opens without a new login. */
    public void set(Context request, Name name, String value, Duration life) {
        request.cookie(new Cookie(
                nameOf(name),
                URLEncoder.encode(value, StandardCharsets.UTF_8),
                "/",
                (int) life.toSeconds(),
                https,
                true,
                null,
                SameSite.LAX));
    }

    public void clear(Context request, Name name) {
        set(request, name, "", Duration.ZERO);
    }

    private String nameOf(Name name) {
        return "belfry_" + name.name().toLowerCase(Locale.ROOT) + "_" + suffix;
    }
}
