package dev.belfry.rules.config;

import dev.belfry.rules.model.Calendar;
import dev.belfry.rules.model.Recipient;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The operator's file.
 *
 * @param home its folder, which also holds {@code plugins/} and {@code drivers/}
 * @param secrets every secret value in it, so that text from outside can be cleaned of them
 */
public record Config(
        Path home,
        Path rules,
        Deferred<State> state,
        ZoneId timezone,
        List<Recipient> operators,
        @Nullable Deferred<Secret> heartbeat,
        Deferred<Web> web,
        Duration retention,
        Map<String, SourceConfig> sources,
        Map<String, DestinationConfig> destinations,
        Map<String, Calendar> calendars,
        List<Maintenance> maintenance,
        Map<String, Action> actions,
        Set<Secret> secrets) {

    public sealed interface State {}

    public record StateFolder(Path folder) implements State {}

    public record StateServer(
            Secret url, @Nullable String user, @Nullable Secret password) implements State {}

    /** @param url the base of the links in notifications, without a trailing slash */
    public record Web(
            String host,
            int port,
            @Nullable String url,
            @Nullable Secret token,
            @Nullable Secret readToken) {}

    /** The folder of the jars with Java predicates. */
    public Path plugins() {
        return home.resolve("plugins");
    }

    /** The sources that rules may read. The others are for actions. */
    public List<SourceConfig> readableSources() {
        return sources.values().stream().filter(source -> !source.writable()).toList();
    }

    /** The text with every secret masked. */
    public String scrub(String text) {
        String clean = text;
        for (Secret secret : secrets) {
            clean = secret.maskIn(clean);
        }
        return clean;
    }
}
