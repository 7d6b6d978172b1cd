package dev.belfry.rules.read.config;

import static dev.belfry.rules.yaml.Types.DATE;
import static dev.belfry.rules.yaml.Types.REFERENCE;
import static dev.belfry.rules.yaml.Types.SPAN;
import static dev.belfry.rules.yaml.Types.TEXT;
import static dev.belfry.rules.yaml.Types.ZONE;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.config.Maintenance;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.environment.Addresses;
import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.ProblemsException;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.time.Calendar;
import dev.belfry.rules.time.Cron;
import dev.belfry.rules.time.Schedule;
import dev.belfry.rules.yaml.Document;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.TextFiles;
import dev.belfry.rules.yaml.Type;
import dev.belfry.rules.yaml.Types;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code belfry.yaml}. */
public final class ConfigReader {
    private static final int MAX_NAMED = 10_000;
    private static final int MAX_RULE_TABLES = 1_000;

    private static final Type<DayOfWeek> DAY = TEXT.map(ConfigReader::day);

    private static final Shape CALENDAR = new Shape();
    private static final Field<List<DayOfWeek>> DAYS = CALENDAR.optional(
            "days",
            DAY.list().where(days -> !days.isEmpty(), "a calendar needs at least one day"),
            "days of the week, such as mon; default all");
    private static final Field<List<LocalDate>> EXCEPT =
            CALENDAR.optional("except", DATE.list(), "dates that do not count");

    private static final Shape WINDOW = new Shape();
    private static final Field<List<String>> MONITORS =
            WINDOW.required("monitors", REFERENCE.list(), "names or globs of the monitors that keep quiet");
    private static final Field<String> CRON =
            WINDOW.required("cron", TEXT, "when the window opens, as five-field cron");
    private static final Field<Duration> FOR = WINDOW.required("for", SPAN, "how long it stays open");
    private static final Field<ZoneId> WINDOW_ZONE =
            WINDOW.optional("timezone", ZONE, "the zone of cron; default the file's");

    private static final Shape FILE = new Shape();
    private static final Field<String> RULES = FILE.optional("rules", TEXT, "the folder of rule files; default rules");
    private static final Field<Node> STATE = FILE.optional(
            "state",
            TEXT.later().orMap(SourceReader.SERVER.type().later()),
            "a folder, or a PostgreSQL database for a cluster; default state");
    private static final Field<ZoneId> TIMEZONE =
            FILE.optional("timezone", ZONE, "the default zone of monitors; default UTC");
    private static final Field<List<Located<Recipient>>> OPERATORS =
            FILE.optional("operators", Audience.RECIPIENTS, "who hears of a broken source, destination or rule file");
    private static final Field<Node> HEARTBEAT = FILE.optional(
            "heartbeat", Addresses.URL.later(), "an address to call while evaluation and delivery make progress");
    private static final Field<Node> SERVING =
            FILE.optional("web", WebReader.SHAPE.type().later(), "the console and the API");
    private static final Field<Duration> RETENTION =
            FILE.optional("retention", SPAN, "how long history is kept; default 90d");
    private static final Field<Map<String, Node>> SOURCES =
            FILE.optional("sources", SourceReader.TYPE.later().byName().atMost(MAX_NAMED), "the databases, by name");
    private static final Field<Map<String, Node>> DESTINATIONS = FILE.optional(
            "destinations",
            DestinationReader.TYPE.later().byName().atMost(MAX_NAMED),
            "where notifications go, by name");
    private static final Field<Map<String, Node>> CALENDARS =
            FILE.optional("calendars", CALENDAR.type().later().byName(), "sets of days, by name");
    private static final Field<List<Fields>> MAINTENANCE =
            FILE.optional("maintenance", WINDOW.type().list(), "recurring windows in which monitors tell nobody");
    private static final Field<Map<String, Node>> ACTIONS = FILE.optional(
            "actions", ActionReader.TYPE.later().byName().atMost(MAX_NAMED), "remedies that monitors may run, by name");

    private static final Field<Map<String, Node>> TEAMS = FILE.optional(
            "teams",
            TeamReader.TEAM.type().later().byName().atMost(MAX_NAMED),
            "who owns each folder of rules, and what it may use");
    private static final Field<Map<String, Node>> RULE_TABLES = FILE.optional(
            "rule_tables",
            TeamReader.TABLE.type().later().byName().atMost(MAX_RULE_TABLES),
            "queries whose rows are monitors, by name");

    public static final Type<Fields> TYPE = FILE.type();

    private final Environment environment;
    private final Fields file;

    private ConfigReader(Environment environment, Fields file) {
        this.environment = environment;
        this.file = file;
    }

    /** @throws ProblemsException with every mistake */
    public static Config read(Path file, Function<String, @Nullable String> env) {
        List<Problem> problems = new ArrayList<>();
        Path home = Objects.requireNonNullElse(file.toAbsolutePath().normalize().getParent(), file);
        Environment environment = new Environment(home, env, problems);
        ReadContext context = environment.context();
        Config config = context.attempt(Place.startOf(file.toString()), () -> {
            Node root = ReadContext.need(new Document(file.toString(), TextFiles.read(file), context).root());
            return new ConfigReader(environment, ReadContext.need(TYPE.read(root, context))).config();
        });
        if (config == null || !problems.isEmpty()) {
            throw new ProblemsException(Problem.inOrder(problems));
        }
        return config;
    }

    private Config config() {
        ZoneId zone = file.validOr(TIMEZONE, ZoneId.of("UTC"));
        Set<String> destinationNames = file.validOr(DESTINATIONS, Map.of()).keySet();
        Map<String, DestinationConfig> destinations =
                named(DESTINATIONS, (name, node) -> DestinationReader.read(name, node, environment));
        Map<String, SourceConfig> sources = named(SOURCES, new SourceReader(environment, destinationNames)::read);
        List<Recipient> operators = !allRead(DESTINATIONS, destinations)
                ? null
                : file.attempt(OPERATORS, who -> new Audience(destinations, List.of()).check(who, file.context()));
        Deferred<Config.Web> web = Objects.requireNonNullElse(
                file.attempt(
                        SERVING,
                        node -> environment.deferred(
                                node, WebReader.SHAPE.type(), new WebReader(environment, file.has(TEAMS))::read)),
                Deferred.of(WebReader.USUAL));
        var teamReader = new TeamReader(
                environment,
                sources,
                destinations,
                file.validOr(ACTIONS, Map.of()).keySet());
        // A source or destination that is wrong in itself would be reported again as unknown.
        boolean complete = allRead(DESTINATIONS, destinations) && allRead(SOURCES, sources);
        Map<String, Team> teams = complete ? named(TEAMS, teamReader::team) : Map.of();
        Set<String> teamNames = file.validOr(TEAMS, Map.of()).keySet();
        file.context().check(file.at(TEAMS), () -> TeamReader.requireDistinctTokens(teams.values(), web.value()));
        return new Config(
                environment.path(""),
                environment.path(file.validOr(RULES, "rules")),
                state(file.ifValid(STATE)),
                zone,
                Objects.requireNonNullElse(operators, List.of()),
                file.attempt(HEARTBEAT, node -> environment.deferred(node, Addresses.URL, environment::secretUrl)),
                web,
                file.validOr(RETENTION, Duration.ofDays(90)),
                sources,
                destinations,
                named(CALENDARS, this::calendar),
                file.validOr(MAINTENANCE, List.of()).stream()
                        .flatMap(window -> Stream.ofNullable(maintenance(window, zone)))
                        .toList(),
                named(ACTIONS, (name, node) -> ActionReader.read(node, environment, sources)),
                teams,
                complete ? named(RULE_TABLES, (name, node) -> teamReader.table(name, node, teamNames)) : Map.of(),
                null,
                environment.secrets());
    }

    private boolean allRead(Field<Map<String, Node>> field, Map<String, ?> read) {
        Map<String, Node> typed = file.ifValid(field);
        return typed == null ? !file.has(field) : typed.size() == read.size();
    }

    private <T> Map<String, T> named(Field<Map<String, Node>> field, BiFunction<String, Node, T> reader) {
        Map<String, T> values = new LinkedHashMap<>();
        file.validOr(field, Map.of())
                .forEach((name, node) ->
                        file.context().check(node.at(), () -> values.put(Types.name(name), reader.apply(name, node))));
        return Collections.unmodifiableMap(values);
    }

    private Deferred<Config.State> state(@Nullable Node node) {
        if (node instanceof Node.Mapping) {
            return environment.deferred(node, SourceReader.SERVER.type(), this::stateServer);
        }
        Function<String, Config.State> folder = path -> new Config.StateFolder(environment.path(path));
        return node == null ? Deferred.of(folder.apply("state")) : environment.deferred(node, TEXT, folder);
    }

    private Config.State stateServer(Fields server) {
        String url = server.need(SourceReader.URL);
        if (!url.startsWith("jdbc:postgresql:")) {
            server.error(
                    SourceReader.URL,
                    "a cluster keeps its state in PostgreSQL, so this must start with jdbc:postgresql:");
        }
        return new Config.StateServer(
                environment.url(url),
                server.get(SourceReader.USER),
                environment.secretIfAny(server.get(SourceReader.PASSWORD)));
    }

    private Calendar calendar(String name, Node node) {
        Fields calendar = ReadContext.need(CALENDAR.type().read(node, file.context()));
        return new Calendar(
                name,
                Set.copyOf(calendar.or(DAYS, List.of(DayOfWeek.values()))),
                Set.copyOf(calendar.or(EXCEPT, List.of())));
    }

    private static DayOfWeek day(String text) {
        return Arrays.stream(DayOfWeek.values())
                .filter(day -> text.length() >= 3 && day.name().startsWith(text.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("\"" + text + "\" is not a day; list them as in [mon, tue, wed]"));
    }

    private static @Nullable Maintenance maintenance(Fields window, ZoneId zone) {
        return window.attempt(CRON, cron -> {
            Schedule starts = Cron.parse(cron, window.or(WINDOW_ZONE, zone));
            return new Maintenance(window.need(MONITORS), starts, window.need(FOR));
        });
    }
}
