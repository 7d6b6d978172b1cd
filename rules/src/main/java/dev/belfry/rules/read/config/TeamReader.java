package dev.belfry.rules.read.config;

import static dev.belfry.rules.yaml.Types.RAW;
import static dev.belfry.rules.yaml.Types.REFERENCE;
import static dev.belfry.rules.yaml.Types.SPAN;
import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.config.RuleTable;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Who;
import dev.belfry.rules.sql.AuthorSql;
import dev.belfry.rules.text.Globs;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.PerSeverity;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Spelling;
import dev.belfry.rules.yaml.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code teams} and {@code rule_tables}. */
record TeamReader(
        Environment environment,
        Map<String, SourceConfig> sources,
        Map<String, DestinationConfig> destinations,
        Set<String> actions,
        Set<String> readable) {
    private static final Duration USUAL_MIN_EVERY = Duration.ofMinutes(1);
    private static final Type<List<Located<String>>> NAMES =
            REFERENCE.located().list().atMost(Globs.MAX_LISTED);
    static final Type<List<String>> PEOPLE = TEXT.list().atMost(10_000);

    static final Shape TEAM = new Shape();
    private static final Field<List<String>> MEMBERS =
            TEAM.optional("members", PEOPLE, "groups or mail addresses, as the identity provider gives them");
    private static final Field<List<Located<String>>> SOURCES =
            TEAM.required("sources", NAMES, "names or globs of the sources that its rules may read");
    private static final Field<List<Located<String>>> DESTINATIONS = TEAM.required(
            "destinations", NAMES, "names or globs of whom its rules may tell, such as ads-* or chat:#ads-*");
    private static final Field<List<Located<String>>> ACTIONS =
            TEAM.optional("actions", NAMES, "names or globs of the actions that its rules may run; default none");
    private static final Field<PerSeverity<List<Located<Recipient>>>> WHO = TEAM.optional(
            "who", PerSeverity.of(Audience.RECIPIENTS), "for monitors without who, and for news about its own rules");
    private static final Field<Duration> MIN_EVERY =
            TEAM.optional("min_every", SPAN, "the shortest time between two runs of a rule; default 1m");
    private static final Field<Duration> BUDGET =
            TEAM.optional("budget", SPAN, "the statement time a day beyond which the team is told");
    private static final Field<Node> TOKEN =
            TEAM.optional("token", TEXT.later(), "lets its automation see and act on its monitors");

    static final Shape TABLE = new Shape();
    private static final Field<String> SOURCE = TABLE.required("source", REFERENCE, "where the query runs");
    private static final Field<Node.Scalar> QUERY =
            TABLE.required("query", RAW, "gives one row for each monitor, and a column for each of its keys");
    private static final Field<String> OWNER =
            TABLE.optional("team", REFERENCE, "who owns those monitors; default the operator");

    TeamReader(
            Environment environment,
            Map<String, SourceConfig> sources,
            Map<String, DestinationConfig> destinations,
            Set<String> actions) {
        this(
                environment,
                sources,
                destinations,
                actions,
                sources.values().stream()
                        .filter(source -> !source.writable())
                        .map(SourceConfig::name)
                        .collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    Team team(String name, Node node) {
        Fields keys = ReadContext.need(TEAM.type().read(node, environment.context()));

        Team team = new Team(
                name,
                keys.validOr(MEMBERS, List.of()),
                granted(keys, SOURCES, "source", readable),
                granted(keys, DESTINATIONS, "destination", destinations.keySet()),
                granted(keys, ACTIONS, "action", actions),
                keys.attempt(WHO, who -> new Audience(destinations, List.of()).who(who, keys.at(WHO), keys.context())),
                keys.validOr(MIN_EVERY, USUAL_MIN_EVERY),
                keys.ifValid(BUDGET),
                keys.attempt(TOKEN, token -> environment.deferred(token, TEXT, environment::secret)));
        Stream.ofNullable(team.who())
                .flatMap(Who::everyone)
                .forEach(recipient -> keys.context().check(keys.at(WHO), () -> team.requireMayTell(recipient)));
        return team;
    }

    RuleTable table(String name, Node node, Set<String> teams) {
        Fields keys = ReadContext.need(TABLE.type().read(node, environment.context()));
        String team = keys.get(OWNER);
        if (team != null && !teams.contains(team)) {
            keys.error(OWNER, Spelling.unknown("team", team, teams));
        }
        SourceConfig source =
                ReadContext.need(keys.attempt(SOURCE, typed -> Spelling.lookUp("source", typed, sources)));
        if (source.writable()) {
            keys.error(SOURCE, source.name() + " is writable, so only actions may use it; read from another source");
        }
        return new RuleTable(
                name,
                source.name(),
                team,
                ReadContext.need(keys.attempt(QUERY, sql -> AuthorSql.query(source.syntax(), sql.text()))));
    }

    /** A token says who is asking, so no two owners may have the same. */
    static void requireDistinctTokens(Collection<Team> teams, Config.@Nullable Web web) {
        Map<Secret, String> owners = new HashMap<>();
        if (web != null) {
            Optional.ofNullable(web.token()).ifPresent(token -> owners.put(token, "web.token"));
            Optional.ofNullable(web.readToken()).ifPresent(token -> owners.put(token, "web.read_token"));
        }
        for (Team team : teams) {
            Secret token = team.token() == null ? null : team.token().value();
            String other = token == null ? null : owners.putIfAbsent(token, "that of " + team.name());
            if (other != null) {
                throw new IllegalArgumentException("the token of " + team.name() + " must differ from " + other);
            }
        }
    }

    /** A name must exist. A glob may match nothing yet. */
    private static List<String> granted(
            Fields keys, Field<List<Located<String>>> field, String kind, Set<String> known) {
        List<Located<String>> typed = keys.validOr(field, List.of());
        for (Located<String> glob : typed) {
            String name = Recipient.parse(glob.value()).destination();
            if (!name.contains("*") && !known.contains(name)) {
                keys.context().error(glob.at(), Spelling.unknown(kind, name, known));
            }
        }
        return typed.stream().map(Located::value).toList();
    }
}
