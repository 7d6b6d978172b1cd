package dev.belfry.engine.interfaces.web.login;

import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.environment.Secret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The tokens of the operator and of the teams, and whom each stands for. */
public final class AccessTokens {
    private static final String NAME = "token";

    private final Map<String, Caller> holders = new LinkedHashMap<>();
    private final String localToken = Secrets.random();

    /** Without {@code web.token}, the first start makes one and keeps it with the state. */
    public AccessTokens(Config config, State state) {
        Config.Web web = config.web().get();
        holders.put(
                web.token() != null
                        ? web.token().reveal()
                        : generated(config.state().get(), state),
                Caller.OPERATOR);
        holders.put(localToken, Caller.OPERATOR);
        if (web.readToken() != null) {
            holders.put(web.readToken().reveal(), Caller.READER);
        }
        for (Team team : config.teams().values()) {
            if (team.token() != null) {
                holders.put(
                        team.token().get().reveal(),
                        new Caller(Caller.Role.MEMBER, "the token of " + team.name(), null, Set.of(team.name())));
            }
        }
    }

    /** Writes the address and a token into the state folder. The token works for as long as this daemon runs. */
    public void offerLocally(String url, Config.State where) throws IOException {
        if (where instanceof Config.StateFolder local) {
            new LocalAccess(url, localToken).writeTo(local.folder());
        }
    }

    /** The token that may act, for a command that runs beside the daemon. Empty if no daemon has run yet. */
    public static Optional<String> find(Config config) throws IOException {
        Secret own = config.web().get().token();
        if (own != null) {
            return Optional.of(own.reveal());
        }
        if (config.state().get() instanceof Config.StateFolder local) {
            Path file = local.folder().resolve(NAME);
            return Files.notExists(file)
                    ? Optional.empty()
                    : Optional.of(Files.readString(file).strip());
        }
        try (StateDatabase database = StateDatabase.open(config.state().get())) {
            return Optional.ofNullable(new State(database, InstantSource.system())
                    .notes()
                    .committed()
                    .get(NAME));
        }
    }

    public Optional<Caller> holderOf(String token) {
        return holder(known -> Secrets.same(token, known));
    }

    /** Ties a session to a token without storing the token, so that the session ends when the token changes. */
    String seal(Caller holder, String sessionSecret) {
        return holders.entrySet().stream()
                .filter(token -> token.getValue().equals(holder))
                .map(token -> Secrets.derived(token.getKey(), sessionSecret))
                .findFirst()
                .orElseThrow();
    }

    Optional<Caller> holderOfSeal(String seal, String sessionSecret) {
        return holder(known -> Secrets.same(seal, Secrets.derived(known, sessionSecret)));
    }

    private Optional<Caller> holder(Predicate<String> isTheToken) {
        return holders.entrySet().stream()
                .filter(token -> isTheToken.test(token.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static String generated(Config.State where, State state) {
        if (where instanceof Config.StateFolder local) {
            return inFile(local.folder().resolve(NAME));
        }
        return state.write(handle -> {
            String token = Objects.requireNonNullElseGet(state.notes().get(NAME), Secrets::random);
            state.notes().put(NAME, token);
            return token;
        });
    }

    private static String inFile(Path file) {
        try {
            if (Files.notExists(file) || Files.readString(file).isBlank()) {
                Secrets.write(file, Secrets.random() + "\n");
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
