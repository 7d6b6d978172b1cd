package dev.belfry.rules.config;

import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.text.Globs;
import dev.belfry.rules.time.Calendar;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operator's file.
 *
 * @param home its folder, which also holds {@code plugins/} and {@code drivers/}
 * @param author whose rules are read against this copy; null for the operator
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
        Map<String, Team> teams,
        Map<String, RuleTable> ruleTables,
        @Nullable Team author,
        Set<Secret> secrets) {

    public sealed interface State {}

    public record StateFolder(Path folder) implements State {}

    public record StateServer(
            Secret url, @Nullable String user, @Nullable Secret password) implements State {}

    /**
     * @param url the base of the links in notifications, without a trailing slash
     * @param admins the groups or mail addresses that may do all that the operator may
     */
    public record Web(
            String host,
            int port,
            @Nullable String url,
            @Nullable Secret token,
            @Nullable Secret readToken,
            @Nullable Provider login,
            List<String> admins) {
        public static Web at(String host, int port) {
            return new Web(host, port, null, null, null, null, List.of());
        }
    }

    /** The OpenID Connect provider at which people sign in. */
    public record Provider(
            String issuer, String clientId, @Nullable Secret clientSecret, String groupsClaim, List<String> scopes) {}

    /** The folder of the jars with Java predicates. */
    public Path plugins() {
        return home.resolve("plugins");
    }

    /** The sources that rules may read. The others are for actions. */
    public List<SourceConfig> readableSources() {
        return readableSources(author == null ? List.of("*") : author.sources());
    }

    /** Those of them that these names or globs match. */
    public List<SourceConfig> readableSources(List<String> globs) {
        Stream<SourceConfig> matching = globs.stream().anyMatch(glob -> glob.contains("*"))
                ? sources.values().stream().filter(source -> Globs.anyMatches(globs, source.name()))
                : globs.stream().distinct().map(sources::get).filter(Objects::nonNull);
        return matching.filter(this::isReadable).toList();
    }

    private boolean isReadable(SourceConfig source) {
        return !source.writable() && (author == null || author.mayRead(source.name()));
    }

    /** The team whose folder holds this file of the rules folder; null if it is the operator's. */
    public @Nullable Team teamOf(String file) {
        int slash = file.indexOf('/');
        return teams.get(slash < 0 ? file : file.substring(0, slash));
    }

    /** The name of {@link #teamOf}. */
    public @Nullable String ownerOf(String file) {
        Team team = teamOf(file);
        return team == null ? null : team.name();
    }

    /** As that team's rules see it. */
    public Config forAuthor(@Nullable Team team) {
        return with(sources, team);
    }

    public Config withSources(Map<String, SourceConfig> others) {
        return with(others, author);
    }

    private Config with(Map<String, SourceConfig> otherSources, @Nullable Team team) {
        return new Config(
                home,
                rules,
                state,
                timezone,
                operators,
                heartbeat,
                web,
                retention,
                otherSources,
                destinations,
                calendars,
                maintenance,
                actions,
                teams,
                ruleTables,
                team,
                secrets);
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
