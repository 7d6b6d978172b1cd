package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.interfaces.cli.Cli;
import dev.belfry.engine.interfaces.web.page.Show;
import dev.belfry.engine.support.Lists;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays rule edits, late rows, midnights and restarts. After each step, every figure on the SLO, Volume, Cost and
 * monitor pages must be the one that its command prints. {@code -Dfigures.seeds=N} plays more stories.
 */
class FiguresLawTest extends SiteScenario {
    private static final int SEEDS = Integer.getInteger("figures.seeds", 2);

    private static final String RULES = """
            defaults: {who: [pager], every: 1h, timezone: '%s'}
            monitors:
              - {name: slo, which: {table: runs, time: at, by: [%2$s]}, what: {slo: {freshness: %3$dm, objective: 80%%}}}
              - name: volume
                which: {table: runs, time: at, by: [%2$s]}
                what: {measure: sum(n + %3$d), per: 1d, baseline: 8d%4$s}
              - {name: total, which: {table: runs, time: at, by: [%2$s]}, what: {measure: sum(n + %3$d), window: 30h, above: 1000000}}
            reports:
              - {name: cost, cron: 0 0 * * *, timezone: '%1$s', window: 6d, cost: {table: history, by: [%5$s]}, who: [ops]}
            """;
    private static final String NUMBER = "(\\d[\\d,.]*)";

    private enum Step {
        HOURS,
        MIDNIGHT,
        EDIT,
        RESTART,
        ROWS_MINUTES_LATE,
        ROWS_DAYS_LATE
    }

    private record Run(String tenant, String job, Instant at, int n) {}

    private record Day(String key, String name, int minutes, int good, int lateRuns, boolean met) {}

    private final List<Run> runs = new ArrayList<>();
    private final List<Run> heldBack = new ArrayList<>();
    private final Map<Instant, JsonNode> gradesAt = new HashMap<>();
    private final Map<String, Instant> costReadAt = new HashMap<>();
    private Random random;
    private ZoneId zone;
    private Instant now;
    private int edits;
    private LocalDate edited;
    private String costBy;

    static IntStream seeds() {
        return IntStream.range(0, SEEDS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyFigureIsThatOfItsCommand(int seed) throws IOException {
        random = new Random(seed * 7_919L);
        // The clocks of New York change on March 8.
        zone = ZoneId.of(seed % 2 == 0 ? "UTC" : "America/New_York");
        start("monitors: []");
        now = site.node.world().now;
        load(now.minus(Duration.ofDays(25)), now);
        edit();
        passHours(1);
        List<Step> story = new ArrayList<>(List.of(Step.values()));
        // Every story has each kind of step, and those of later seeds are longer.
        for (int i = 0; i < seed / 2; i++) {
            story.add(Step.values()[random.nextInt(Step.values().length)]);
        }
        Collections.shuffle(story, random);
        for (int i = 0; i < story.size(); i++) {
            play(story.get(i));
            String context = "seed %d at %s, after %s".formatted(seed, now, story.subList(0, i + 1));
            compareSlo(context);
            compareVolume(context);
            compareCost(context);
            compareMonitors(context);
        }
    }

    private void play(Step step) throws IOException {
        switch (step) {
            case HOURS -> passHours(1 + random.nextInt(9));
            case MIDNIGHT -> passMidnight();
            case EDIT -> {
                edit();
                passHours(1);
            }
            case RESTART -> {
                restart();
                passHours(1 + random.nextInt(30));
            }
            case ROWS_MINUTES_LATE -> {
                passMidnight();
                runs.add(run(now.minusSeconds(1 + random.nextInt(3_000))));
                passHours(1);
            }
            case ROWS_DAYS_LATE -> {
                heldBack.stream()
                        .filter(run -> run.at().isAfter(now.minus(Duration.ofDays(4))))
                        .forEach(runs::add);
                heldBack.clear();
                runs.add(new Run("t9", "j9", now.minusSeconds(1 + random.nextInt(86_400)), 1));
                // Such rows are found within a day.
                passHours(21);
                passMidnight();
            }
        }
    }

    private void edit() {

        costBy = random.nextBoolean() ? "user_name" : "role_name";
        site.node.reload(RULES.formatted(
                zone,
                random.nextBoolean() ? "job" : "tenant",
                100 + ++edits,
                random.nextBoolean() ? "" : ", review: 3d",
                costBy));
        edited = today().plusDays(1);
        gradesAt.clear();
    }

    private void passMidnight() {
        passTo(today().plusDays(1).atStartOfDay(zone).toInstant());
    }

    private void passHours(int hours) {
        passTo(now.plus(Duration.ofHours(hours)));
    }

    /** The runs in between are missed. */
    private void passTo(Instant next) {
        load(now, next);
        now = next;
        table("runs", "tenant,job,at,n", runs.stream().map(run -> csv(run.tenant(), run.job(), run.at(), run.n())));
        // A cost card stands for the time at which it was read, so late queries appear just before the next report.
        if (now.equals(today().atStartOfDay(zone).toInstant())) {
            table(
                    "history",
                    "warehouse_name,role_name,user_name,start_time,end_time",
                    runs.stream()
                            .map(run -> csv(
                                    "WH",
                                    run.tenant(),
                                    run.job(),
                                    run.at(),
                                    run.at().plusSeconds(1))));
            costReadAt.put(costBy, now);
        }
        at(now.toString());
    }

    /** About two runs an hour. Those of some hours, and of some whole days, do not come yet. */
    private void load(Instant from, Instant until) {
        for (Instant hour = from; hour.isBefore(until); hour = hour.plusSeconds(3_600)) {
            boolean held = random.nextInt(6) == 0 || Math.floorDiv(hour.getEpochSecond(), 129_600) % 5 == 4;
            for (int i = 0; i < 2; i++) {
                (held ? heldBack : runs).add(run(hour.plusSeconds(1 + random.nextInt(3_500))));
            }
        }
    }

    private Run run(Instant at) {
        return new Run("t" + random.nextInt(2), "j" + random.nextInt(2), at, random.nextInt(50));
    }

    private void compareSlo(String context) {
        String page = page("/slo");
        String pipelines = between("By pipeline", "</section>", page);
        LocalDate first = today().minusDays(29)
                .datesUntil(today().plusDays(1))
                .filter(day -> Pattern.compile(Show.day(day) + ": (missed|\\d)")
                        .matcher(pipelines)
                        .find())
                .findFirst()
                .orElseThrow();
        assertThat(first).as(context).isBeforeOrEqualTo(edited);
        List<Day> days = list(command("slo", "slo", "--from", first.toString(), "--json")
                        .json())
                .stream()
                .map(day -> new Day(
                        key(day),
                        Show.day(LocalDate.parse(day.get("day").asText())),
                        day.get("minutes").asInt(),
                        day.get("good_minutes").asInt(),
                        day.get("late_runs").asInt(),
                        day.get("met").asBoolean()))
                .toList();
        Map<String, List<String>> expected = new TreeMap<>();
        Lists.grouped(days, Day::key).forEach((key, own) -> expected.put(key, sloRow(own)));
        Map<String, List<String>> shown = new TreeMap<>();
        for (String row : all("(?s)<th scope=\"row\">.*?</tr>", pipelines)) {
            shown.put(
                    between("data-cells=\"", "\"", row),
                    all("(?<=>)[\\d.]+%?(?=</td>)|\\w+ \\d+: (missed, )?[\\d.]+% fresh, \\d+", row));
        }
        assertThat(shown).as(context).isNotEmpty().isEqualTo(expected);
        assertThat(all("(?<=<b>)[^<]+", between("class=\"tiles\"", "<section", page)))
                .as(context)
                .containsExactly(fresh(days), missed(days), lateRuns(days), "" + expected.size());
    }

    private static List<String> sloRow(List<Day> days) {
        List<String> figures = new ArrayList<>(List.of(fresh(days)));
        days.forEach(day -> figures.add(
                day.name() + ": " + (day.met() ? "" : "missed, ") + fresh(List.of(day)) + " fresh, " + day.lateRuns()));
        figures.addAll(List.of(missed(days), lateRuns(days)));
        return figures;
    }

    private static String fresh(List<Day> days) {
        return Show.percent((double) days.stream().mapToInt(Day::good).sum()
                / days.stream().mapToInt(Day::minutes).sum());
    }

    private static String missed(List<Day> days) {
        return ""
                + days.stream()
                        .filter(day -> !day.met())
                        .map(Day::name)
                        .distinct()
                        .count();
    }

    private static String lateRuns(List<Day> days) {
        return "" + days.stream().mapToInt(Day::lateRuns).sum();
    }

    /** Each bar against {@code eval} at the end of its period. */
    private void compareVolume(String context) {
        String page = page("/volume");
        int compared = 0;
        for (LocalDate day = today().minusDays(1);
                page.contains("<title>" + Show.day(day) + ": ");
                day = day.minusDays(1)) {
            Map<String, String> shown = new TreeMap<>();
            for (String card : all("(?s)<svg role=\"img\".*?</svg>", page)) {
                all("(?<=<title>" + Show.day(day) + ": )[^<]+", card)
                        .forEach(bar -> shown.put(between("data-cells=\"", "\"", card), bar.replace(",", "")));
            }
            List<JsonNode> results =
                    list(grades(day.plusDays(1).atStartOfDay(zone).toInstant()));
            assertThat(shown.keySet())
                    .as(context + ", " + day)
                    .isEqualTo(Set.copyOf(Lists.mapped(results, FiguresLawTest::key)));
            for (JsonNode result : results) {
                compareBar(context + ", " + result, shown.get(key(result)), result);
                compared++;
            }
        }
        assertThat(all("<rect class", page)).as(context).isNotEmpty().hasSize(compared);
    }

    private static void compareBar(String context, String bar, JsonNode result) {
        String grade = result.path("grade").asText("ungraded").toLowerCase(Locale.ROOT);
        assertThat(bar)
                .as(context)
                .startsWith(
                        grade.equals("missing")
                                ? "no rows"
                                : result.get("value").asInt() + " " + grade);
        for (String mean : all("(?<=mean of )" + NUMBER, result.get("message").asText())) {
            assertThat(number(between("(mean ", ")", bar))).as(context).isCloseTo(number(mean), withinPercentage(0.1));
        }
    }

    /** The command is run again only if the rule or the period's rows have changed. */
    private JsonNode grades(Instant end) {
        long rows = runs.stream().filter(run -> run.at().isBefore(end)).count();
        return gradesAt.computeIfAbsent(
                end.plusNanos(rows),
                unused -> command("eval", "volume", "--at", end.toString(), "--json")
                        .json());
    }

    private void compareCost(String context) {
        String page = page("/cost");
        Instant costUntil = costReadAt.get(costBy);
        if (costUntil == null) {
            assertThat(page).as(context).contains("No query history has been read");
            return;
        }
        Instant from = costUntil.atZone(zone).minusDays(6).toInstant();
        String printed = command(
                        "cost", "--table", "history", "--by", costBy, "--from", "" + from, "--to", "" + costUntil)
                .out();
        List<String> groups = all("(?m)^[tj]\\d .*", printed);
        List<String> rows = all("(?s)<td class=\"text\".*?</tr>", page);
        assertThat(rows).as(context).isNotEmpty().hasSameSizeAs(groups);
        for (int i = 0; i < rows.size(); i++) {
            String[] cells = groups.get(i).split(" +", -1);
            String cost = words(rows.get(i)).split(" ", -1)[1];
            // The page rounds to two places, and the command to three.
            assertThat(number(cost)).as(context).isCloseTo(number(cells[1]), within(0.0055));
            assertThat(words(rows.get(i)))
                    .as(context)
                    .isEqualTo(String.join(" ", cells[0], cost, cells[3], cells[4], "h", cells[5], "h"));
        }
        String[] warehouse = Site.first("(?m)^WH .*", printed).split(" +", -1);
        assertThat(words(page)).as(context).contains("WH %s h awake, %s resumes".formatted(warehouse[1], warehouse[2]));
    }

    private void compareMonitors(String context) {
        Lists.grouped(
                        list(command("eval", "--json").json()),
                        result -> result.get("monitor").asText())
                .forEach((monitor, results) -> {
                    String keys = words(between("Latest value", "</table>", page("/monitors/" + monitor)));
                    for (JsonNode result : results) {
                        if (result.get("key").isEmpty()) {
                            // The command's window has no rows, and it does not remember keys as the daemon does.
                            continue;
                        }
                        double value = result.get("value").asDouble();
                        assertThat(keys)
                                .as(context + ", " + result)
                                .containsPattern(key(result) + " [A-Za-z ]+ "
                                        + Pattern.quote(
                                                monitor.equals("slo") ? Show.percent(value) : Show.number(value))
                                        + " ");
                    }
                });
    }

    private Cli.Ran command(String... words) {
        return new Cli(home).at(now).run(words);
    }

    private LocalDate today() {
        return LocalDate.ofInstant(now, zone);
    }

    private static String key(JsonNode result) {
        return result.get("key").elements().next().asText();
    }

    private static List<JsonNode> list(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false).toList();
    }

    private static String csv(Object... cells) {
        return Stream.of(cells).map(Object::toString).collect(Collectors.joining(","));
    }

    private static double number(String text) {
        return Double.parseDouble(text.replace(",", ""));
    }

    private static String words(String html) {
        return html.replaceAll("<[^>]*>", " ").replaceAll("\\s+", " ").strip();
    }

    private static String between(String start, String end, String text) {
        return Site.first("(?s)(?<=" + Pattern.quote(start) + ").*?(?=" + Pattern.quote(end) + ")", text);
    }

    private static List<String> all(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
