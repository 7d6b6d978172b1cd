package dev.belfry.engine.interfaces.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.web.api.ApiJson;
import dev.belfry.engine.interfaces.web.login.AccessTokens;
import dev.belfry.engine.interfaces.web.login.LocalAccess;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.ProblemsException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Calls the running daemon's API: as the environment says, as whoever ran {@code belfry login}, or as the operator. */
public final class DaemonClient {
    private static final int TIMEOUT_MILLIS = 30_000;

    private final String base;
    private final String token;

    private final boolean signedIn;

    /** A saved login is sent only to the address that it came from. */
    public DaemonClient(Context context) throws IOException {
        String url = Optional.ofNullable(context.environment().get("BELFRY_URL"))
                .map(DaemonClient::withoutSlash)
                .orElse(null);
        String given = context.environment().get("BELFRY_TOKEN");
        SavedLogin saved = given != null
                ? null
                : SavedLogin.read(context)
                        .filter(login -> url != null ? url.equals(login.url()) : !isForAnotherDaemon(context, login))
                        .orElse(null);
        this.signedIn = saved != null;
        if (saved != null) {
            this.base = saved.url();
            this.token = saved.token();
            return;
        }
        if (url != null && given == null) {
            throw CommandException.badUsage("BELFRY_URL needs BELFRY_TOKEN beside it, or a `belfry login` there");
        }
        LocalAccess local = url != null ? new LocalAccess(url, Objects.requireNonNull(given)) : local(context, given);
        this.base = local.url();
        this.token = (given != null ? given : local.token()).strip();
    }

    DaemonClient(String base, String token) {
        this.base = base;
        this.token = token;
        this.signedIn = false;
    }

    static String withoutSlash(String url) {
        return url.strip().replaceFirst("/+$", "");
    }

    /** A team's copy of the configuration lacks the secrets, and so may not give the address. */
    private static boolean isForAnotherDaemon(Context context, SavedLogin login) {
        try {
            return Files.exists(context.configFile())
                    && !login.url().equals(context.config().web().get().url());
        } catch (ProblemsException e) {
            return false;
        }
    }

    public String base() {
        return base;
    }

    public JsonNode get(String path) throws IOException {
        return call("GET", path, null);
    }

    public JsonNode call(String method, String path, @Nullable Object body) throws IOException {
        JsonNode answer;
        int status;
        try {
            var call =
                    (HttpURLConnection) new URI(base + "/api/v1" + path).toURL().openConnection();
            call.setRequestMethod(method);
            call.setInstanceFollowRedirects(false);
            call.setConnectTimeout(TIMEOUT_MILLIS);
            call.setReadTimeout(TIMEOUT_MILLIS);
            call.setRequestProperty("Authorization", "Bearer " + token);
            if (body != null) {
                call.setDoOutput(true);
                call.setRequestProperty("Content-Type", "application/json");
                ApiJson.MAPPER.writeValue(call.getOutputStream(), body);
            }
            status = call.getResponseCode();
            InputStream stream = status < 400 ? call.getInputStream() : call.getErrorStream();
            answer = stream == null ? ApiJson.MAPPER.nullNode() : ApiJson.MAPPER.readTree(stream);
        } catch (SSLException | SocketTimeoutException e) {
            throw CommandException.failed("the call to " + base + " failed: " + e.getMessage());
        } catch (IOException | URISyntaxException | IllegalArgumentException e) {
            throw CommandException.failed("no daemon answers at " + base + "; is `belfry run` running?");
        }
        if (status == HttpURLConnection.HTTP_UNAUTHORIZED && !token.isEmpty()) {
            throw CommandException.badUsage(
                    signedIn
                            ? "your login at " + base + " has ended; run `belfry login` again"
                            : "the daemon at " + base
                                    + " does not accept this token; check BELFRY_TOKEN, or web.token");
        }
        if (status / 100 != 2) {
            String error = answer.path("error").asText("the daemon answered with HTTP " + status);
            throw status < 500 ? CommandException.badUsage(error) : CommandException.failed(error);
        }
        return answer;
    }

    public static <T> T as(JsonNode json, Class<T> type) {
        return ApiJson.MAPPER.convertValue(json, type);
    }

    public static <T> List<T> listOf(JsonNode json, Class<T> type) {
        return ApiJson.MAPPER.convertValue(
                json, ApiJson.MAPPER.getTypeFactory().constructCollectionType(List.class, type));
    }

    /** Works even if the configuration has a mistake, since the daemon then keeps running on its last good one. */
    private static LocalAccess local(Context context, @Nullable String given) throws IOException {
        try {
            Config.Web web = context.config().web().get();
            Optional<String> token = given != null ? Optional.of(given) : AccessTokens.find(context.config());
            return new LocalAccess(
                    LocalAccess.urlOf(web.host(), web.port()),
                    token.orElseThrow(() -> CommandException.failed(
                            "no daemon has run with this configuration; start one with `belfry run`")));
        } catch (ProblemsException e) {
            LocalAccess running = LocalAccess.besideBroken(context.configFile(), context.environment())
                    .orElseThrow(() -> CommandException.badUsage(e.getMessage()
                            + "\nUntil that is put right, set BELFRY_URL and BELFRY_TOKEN to reach a running daemon."));
            context.terminal().note(String.valueOf(e.getMessage()));
            return running;
        }
    }
}
