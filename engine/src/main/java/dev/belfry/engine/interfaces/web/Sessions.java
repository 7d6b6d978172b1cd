package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.alert.TransactionalMap;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.support.Words;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Signs what a browser may hold in place of a token. Every node of a cluster honours it, and changing a token ends all
 * that was signed with it.
 */
final class Sessions {
    enum Kind {
        /** Is in a login link, and buys one cookie. */
        TICKET,
        /** Is in the demo's link, which is the only way in, and so buys any number. */
        SEASON_TICKET,
        COOKIE
    }

    /** @param name who acts, by their own word; may be empty */
    record Visitor(AccessTokens.Access access, String name) {}

    private static final String SPENT = "spent ticket ";
    /** Far longer than a ticket lives, since the nodes' clocks may differ. */
    private static final Duration SPENT_KEPT = Duration.ofDays(1);

    private static final int LONGEST_NAME = 100;
    private static final int NONCE_BYTES = 6;
    private static final String HMAC = "HmacSHA256";
    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();
    private static final Pattern SIGNED =
            Pattern.compile("((READ|WRITE)\\.(\\d{1,18})\\.([\\w-]*)\\.\\w+)\\.([\\w-]+)");

    private final AccessTokens tokens;
    private final State state;
    private final InstantSource clock;

    Sessions(AccessTokens tokens, State state, InstantSource clock) {
        this.state = state;
        this.tokens = tokens;
        this.clock = clock;
    }

    String issue(Kind kind, Visitor visitor, Duration life) {
        String name = Words.shortened(visitor.name().strip(), LONGEST_NAME);
        String claim = visitor.access() + "." + clock.instant().plus(life).toEpochMilli() + "."
                + BASE64.encodeToString(name.getBytes(StandardCharsets.UTF_8)) + "." + AccessTokens.random(NONCE_BYTES);
        return claim + "." + sign(visitor.access(), kind + claim);
    }

    /** Empty unless this was issued as that kind, and has time left. */
    Optional<Visitor> verify(Kind kind, @Nullable String signed) {
        Matcher parts = SIGNED.matcher(Objects.requireNonNullElse(signed, ""));
        if (!parts.matches()) {
            return Optional.empty();
        }
        AccessTokens.Access access = AccessTokens.Access.valueOf(parts.group(2));
        boolean good = tokens.exists(access)
                && AccessTokens.same(parts.group(5), sign(access, kind + parts.group(1)))
                && clock.millis() < Long.parseLong(parts.group(3));
        return good
                ? Optional.of(new Visitor(
                        access, new String(Base64.getUrlDecoder().decode(parts.group(4)), StandardCharsets.UTF_8)))
                : Optional.empty();
    }

    /** Whom a link's ticket lets in, if anyone still. */
    Optional<Visitor> redeem(String ticket) {
        return verify(Kind.TICKET, ticket)
                .filter(visitor -> spend(ticket))
                .or(() -> verify(Kind.SEASON_TICKET, ticket));
    }

    /** What a form must send back to show that it came from a page that this cookie opened. */
    String formProof(Visitor visitor, String cookie) {
        return sign(visitor.access(), "FORM" + cookie);
    }

    /** The ticket is in the fragment, which a browser sends to no server and no log. */
    String loginPath(Kind kind, Visitor visitor, Duration life) {
        return "/login#" + issue(kind, visitor, life);
    }

    /** True only the first time, whichever node is asked, and across restarts. */
    private boolean spend(String ticket) {
        TransactionalMap<String, String> notes = state.notes();
        Instant now = clock.instant();
        return state.write(handle -> {
            notes.all().forEach((note, at) -> {
                if (note.startsWith(SPENT) && Instant.parse(at).plus(SPENT_KEPT).isBefore(now)) {
                    notes.remove(note);
                }
            });
            boolean fresh = notes.get(SPENT + ticket) == null;
            notes.put(SPENT + ticket, now.toString());
            return fresh;
        });
    }

    private String sign(AccessTokens.Access access, String text) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(tokens.of(access).getBytes(StandardCharsets.UTF_8), HMAC));
            return BASE64.encodeToString(mac.doFinal(text.getBytes(StandardCharsets.UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
