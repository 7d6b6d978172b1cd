package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.StateDatabase;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.Secret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who may look, and who may act. */
public final class AccessTokens {
    enum Access {
        NONE,
        READ,
        WRITE
    }

    private static final String NAME = "token";
    private static final int TOKEN_BYTES = 24;

    private final String write;
    private final @Nullable Secret read;

    /** Without {@code web.token}, the first start makes one and keeps it with the state. */
    AccessTokens(Config config, State state) {
        Config.Web web = config.web().get();
        this.write = web.token() != null
                ? web.token().reveal()
                : generated(config.state().get(), state);
        this.read = web.readToken();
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

    Access accessOf(@Nullable String token) {
        if (token != null && same(token, write)) {
            return Access.WRITE;
        }
        return token != null && read != null && same(token, read.reveal()) ? Access.READ : Access.NONE;
    }

    boolean exists(Access access) {
        return access == Access.WRITE || read != null;
    }

    String of(Access access) {
        return access == Access.WRITE ? write : Objects.requireNonNull(read).reveal();
    }

    static boolean same(String given, String token) {
        return MessageDigest.isEqual(given.getBytes(StandardCharsets.UTF_8), token.getBytes(StandardCharsets.UTF_8));
    }

    private static String generated(Config.State where, State state) {
        if (where instanceof Config.StateFolder local) {
            return inFile(local.folder().resolve(NAME));
        }
        return state.write(handle -> {
            String token = Objects.requireNonNullElseGet(state.notes().get(NAME), () -> random(TOKEN_BYTES));
            state.notes().put(NAME, token);
            return token;
        });
    }

    private static String inFile(Path file) {
        try {
            if (Files.notExists(file) || Files.readString(file).isBlank()) {
                // A temporary file is its owner's alone from the start.
                Path draft = Files.createTempFile(Objects.requireNonNull(file.getParent()), NAME, null);
                Files.move(Files.writeString(draft, random(TOKEN_BYTES) + "\n"), file, StandardCopyOption.ATOMIC_MOVE);
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String random(int length) {
        byte[] bytes = new byte[length];
        new SecureRandom().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
