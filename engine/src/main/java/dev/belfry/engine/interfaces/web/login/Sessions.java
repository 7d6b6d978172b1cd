package dev.belfry.engine.interfaces.web.login;

import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.store.StoredSessions;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.config.Config;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Logins, which are kept with the state. A browser or command line holds a random secret, and the state only a digest
 * of it, so a copy of the state lets nobody in.
 */
public final class Sessions {
    public static final Duration LOGIN_LIFE = Duration.ofDays(30);
    public static final Duration LINK_LIFE = Duration.ofMinutes(10);

    /** How long someone's groups are trusted before the provider must be asked again. */
    private static final Duration TRUSTED_FOR = Duration.ofMinutes(5);

    /** From this age on, one request asks the provider again while the others go on. */
    private static final Duration RENEWED_AFTER = Duration.ofMinutes(4);

    private static final Duration LONGEST_RENEWAL = Duration.ofSeconds(30);
    private static final Duration WAIT_STEP = Duration.ofMillis(100);
    private static final int WAIT_STEPS = 20;

    /** Longer than any ID token lives. */
    private static final Duration ATTEMPTS_REMEMBERED = Duration.ofDays(2);

    private static final int LONGEST_NAME = 100;

    public enum Kind {
        /** The secret in a login link. It can be exchanged for one login. */
        LINK,
        /** A link that was just used, together with the form that used it. */
        USED_LINK,
        /** The secret in the demo's link. The demo has no other way in, so it works any number of times. */
        REUSABLE_LINK,
        /** What someone pastes into the command line that asked for it. It can be exchanged for one login. */
        CODE,
        /** The secret in a browser's cookie, or the token that {@code belfry login} keeps. */
        LOGIN
    }

    /** @param name under which they act; for a token's holder it is what they typed, and may be empty */
    public record Visitor(Caller caller, String name) {}

    /**
     * A stored session: either a token's, with its {@code seal}, or a {@code person}'s.
     *
     * @param checkedAt when the provider last vouched for the person
     * @param renewingSince set while one request asks the provider, since a refresh token may work only once
     */
    private record Session(
            @Nullable String seal,
            String name,
            @Nullable Person person,
            Instant checkedAt,
            @Nullable Instant renewingSince) {}

    private final Config config;
    private final AccessTokens tokens;
    private final @Nullable IdentityProvider provider;
    private final StoredSessions stored;
    private final InstantSource clock;

    public Sessions(
            Config config,
            AccessTokens tokens,
            @Nullable IdentityProvider provider,
            StoredSessions stored,
            InstantSource clock) {
        this.config = config;
        this.tokens = tokens;
        this.provider = provider;
        this.stored = stored;
        this.clock = clock;
    }

    /** For the holder of a token. Gives the secret. */
    public String open(Kind kind, Visitor holder, Duration life) {
        String secret = Secrets.random();
        String name = Words.shortened(holder.name().strip(), LONGEST_NAME);
        add(
                idOf(kind, secret),
                new Session(tokens.seal(holder.caller(), secret), name, null, clock.instant(), null),
                life);
        return secret;
    }

    /** For someone who has just signed in. Gives the secret. */
    public String open(Person person) {
        String secret = Secrets.random();
        add(idOf(Kind.LOGIN, secret), sessionOf(person), LOGIN_LIFE);
        return secret;
    }

    /** Gives a code that only the command line which made the challenge can {@linkplain #redeemCode redeem}. */
    public String codeFor(Person person, String challenge) {
        String code = Secrets.random();
        add(idOf(Kind.CODE, code + challenge), sessionOf(person), LINK_LIFE);
        return code;
    }

    public static String challengeOf(String verifier) {
        return Secrets.derived(verifier, "challenge");
    }

    /** The secret of a new login, if the code is good. */
    public Optional<String> redeemCode(String code, String verifier) {
        return take(idOf(Kind.CODE, code + challengeOf(verifier))).map(session -> {
            String secret = Secrets.random();
            add(idOf(Kind.LOGIN, secret), session, LOGIN_LIFE);
            return secret;
        });
    }

    /**
     * Whom a login link lets in. A link works once, except that the form which used it may be sent again for a minute,
     * in case its answer was lost.
     *
     * @param submission the random value of that form, or empty
     */
    public Optional<Visitor> redeemLink(String secret, String submission) {
        String sentAgain = idOf(Kind.USED_LINK, secret + submission);
        Optional<Session> unused = take(idOf(Kind.LINK, secret));
        if (unused.isPresent() && !submission.isEmpty()) {
            add(sentAgain, unused.get(), Duration.ofMinutes(1));
        }
        return unused.or(() -> stored.find(sentAgain)
                        .or(() -> stored.find(idOf(Kind.REUSABLE_LINK, secret)))
                        .map(Sessions::parse))
                .flatMap(session -> holder(session, secret));
    }

    /** True only the first time, whichever node is asked. */
    public boolean spend(IdentityProvider.Attempt attempt) {
        return stored.add(
                Secrets.derived(attempt.secret(), "spent"), "", clock.instant().plus(ATTEMPTS_REMEMBERED));
    }

    /** @throws ProviderException if the provider must be asked about them, and does not answer */
    public Optional<Visitor> find(String secret) {
        String id = idOf(Kind.LOGIN, secret);
        for (int step = 0; step < WAIT_STEPS; step++) {
            String row = stored.find(id).orElse(null);
            if (row == null) {
                return Optional.empty();
            }
            Session session = parse(row);
            Person person = session.person();
            if (person == null) {
                return holder(session, secret);
            }
            Config.Provider login = config.web().get().login();
            if (provider == null || login == null || !login.issuer().equals(person.issuer())) {
                return Optional.empty();
            }
            boolean mayRenew = person.refreshToken() != null || isOlder(session.checkedAt(), TRUSTED_FOR);
            if (mayRenew && isOlder(session.checkedAt(), RENEWED_AFTER) && claim(id, row, session)) {
                return renew(id, session, person, provider).map(this::visitor);
            }
            if (!isOlder(session.checkedAt(), TRUSTED_FOR)) {
                return Optional.of(visitor(person));
            }
            LockSupport.parkNanos(WAIT_STEP.toNanos());
        }
        throw ProviderException.unavailable("another request is still waiting for it");
    }

    public void close(String secret) {
        stored.remove(idOf(Kind.LOGIN, secret));
    }

    private boolean claim(String id, String row, Session session) {
        Instant since = session.renewingSince();
        return (since == null || isOlder(since, LONGEST_RENEWAL))
                && stored.replace(
                        id,
                        row,
                        StoredJson.write(new Session(
                                null, session.name(), session.person(), session.checkedAt(), clock.instant())));
    }

    private Optional<Person> renew(String id, Session session, Person known, IdentityProvider provider) {
        Session next = new Session(null, session.name(), known, session.checkedAt(), null);
        try {
            next = sessionOf(provider.renew(known));
        } catch (ProviderException e) {
            if (e.isRefused()) {
                stored.remove(id);
                return Optional.empty();
            } else if (isOlder(session.checkedAt(), TRUSTED_FOR)) {
                stored.update(id, StoredJson.write(next));
                throw e;
            }
        }
        return stored.update(id, StoredJson.write(next)) ? Optional.ofNullable(next.person()) : Optional.empty();
    }

    private boolean isOlder(Instant time, Duration age) {
        return Duration.between(time, clock.instant()).abs().compareTo(age) >= 0;
    }

    private Visitor visitor(Person person) {
        return new Visitor(person.asCaller(config), person.name());
    }

    private Optional<Visitor> holder(Session session, String secret) {
        return Optional.ofNullable(session.seal())
                .flatMap(seal -> tokens.holderOfSeal(seal, secret))
                .map(caller -> new Visitor(caller, session.name()));
    }

    private Session sessionOf(Person person) {
        return new Session(null, person.name(), person, clock.instant(), null);
    }

    private void add(String id, Session session, Duration life) {
        stored.add(id, StoredJson.write(session), clock.instant().plus(life));
    }

    private Optional<Session> take(String id) {
        return stored.find(id).filter(row -> stored.remove(id)).map(Sessions::parse);
    }

    private static Session parse(String row) {
        return StoredJson.read(row, Session.class);
    }

    private static String idOf(Kind kind, String secret) {
        return Secrets.derived(secret, kind.name());
    }
}
