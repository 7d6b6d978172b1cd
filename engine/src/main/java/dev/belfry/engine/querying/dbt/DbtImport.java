package dev.belfry.engine.querying.dbt;

import dev.belfry.engine.querying.suggest.Yaml;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.text.Globs;
import java.text.Normalizer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** From a manifest to a rule file. The text follows from the project alone, so a new import gives a small diff. */
public final class DbtImport {
    private static final int LONGEST_NAME = 120;
    private static final Pattern NO_NAME = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");
    private static final Pattern SOURCE_CALL = Pattern.compile("source\\('([^']*)', *'([^']*)'\\)");
    private static final Pattern WORD_BREAK = Pattern.compile("^-|-$");

    /**
     * @param warnings who hears of warnings; empty if {@code who} does
     * @param select globs that choose models and sources; empty for all
     * @param zone of time columns that have none; null for UTC
     */
    public record Request(
            SourceConfig source,
            List<String> who,
            List<String> warnings,
            List<String> select,
            @Nullable ZoneId zone) {}

    public record LeftOut(String name, String reason) {}

    public record Result(String rules, int monitors, List<LeftOut> leftOut) {}

    private final Manifest manifest;
    private final Request request;
    private final Relations relations;
    private final Set<String> names = new HashSet<>();
    private final Map<String, List<String>> monitorsByModel = new TreeMap<>();
    private final List<LeftOut> leftOut = new ArrayList<>();

    private DbtImport(Manifest manifest, Request request) {
        this.manifest = manifest;
        this.request = request;
        this.relations = new Relations(request.source().syntax());
    }

    public static Result of(Manifest manifest, Request request) {
        DbtImport work = new DbtImport(manifest, request);
        manifest.models().values().stream()
                .sorted(Comparator.comparing(Manifest.Model::id))
                .forEach(work::addFreshness);
        manifest.tests().stream()
                .sorted(Comparator.comparing(Manifest.DataTest::name)
                        .thenComparing(test -> test.parents() + " " + test.settings()))
                .forEach(work::addTest);
        return new Result(work.text(), work.names.size(), List.copyOf(work.leftOut));
    }

    private void addFreshness(Manifest.Model source) {
        Manifest.Freshness freshness = source.freshness();
        if (freshness != null && SourceFreshness.hasLimit(freshness) && isSelected(source)) {
            add(
                    "freshness of " + source.name(),
                    source,
                    "fresh",
                    () -> SourceFreshness.monitor(source, freshness, relations)
                            .words("owner", manifest.ownerOf(source)));
        }
    }

    private void addTest(Manifest.DataTest test) {
        Manifest.Model model = modelOf(test);
        String kind = test.kind();
        if (!isSelected(model)) {
            return;
        }
        if (!test.settings().enabled()) {
            leftOut.add(new LeftOut(test.name(), "it is disabled"));
        } else if (kind == null) {
            leftOut.add(new LeftOut(test.name(), "it is a singular test; its compiled SQL can be a monitor's query"));
        } else if (model == null) {
            leftOut.add(new LeftOut(test.name(), "its model is disabled, or not in the manifest"));
        } else {
            String check = test.arguments().path("column_name").asText("") + " " + kind.replace("dbt_utils.", "");
            add(
                    test.name(),
                    model,
                    check,
                    () -> new GenericTest(manifest, test, model, relations)
                            .monitor(kind)
                            .words("description", test.description())
                            .words("owner", test.owner() == null ? manifest.ownerOf(model) : test.owner()));
        }
    }

    private void add(String nameInDbt, Manifest.Model model, String check, Supplier<MonitorText> monitor) {
        try {
            MonitorText text = monitor.get().zone(request.zone());
            monitorsByModel
                    .computeIfAbsent(model.name(), name -> new ArrayList<>())
                    .add(text.yaml(unique(model.name() + " " + check)));
        } catch (IllegalArgumentException e) {
            leftOut.add(new LeftOut(nameInDbt, String.valueOf(e.getMessage())));
        }
    }

    /** A test on a source is attached to nothing, and names its table in Jinja. */
    private Manifest.@Nullable Model modelOf(Manifest.DataTest test) {
        if (test.attachedTo() != null) {
            return manifest.models().get(test.attachedTo());
        }
        Matcher call = SOURCE_CALL.matcher(test.arguments().path("model").asText());
        String ending = call.find() ? "." + call.group(1) + "." + call.group(2) : null;
        return test.parents().stream()
                .filter(id -> test.parents().size() == 1 || (ending != null && id.endsWith(ending)))
                .findFirst()
                .map(manifest.models()::get)
                .orElse(null);
    }

    private boolean isSelected(Manifest.@Nullable Model model) {
        return request.select().isEmpty()
                || (model != null && namesOf(model).anyMatch(name -> Globs.anyMatches(request.select(), name)));
    }

    /** A model can be selected by its name in dbt, as its table, or as {@code owner:NAME}. */
    private Stream<String> namesOf(Manifest.Model model) {
        String owner = manifest.ownerOf(model);
        return Stream.of(
                        model.name(),
                        model.relation() == null ? null : relations.inSchema(model),
                        owner == null ? null : "owner:" + owner)
                .filter(Objects::nonNull);
    }

    private String unique(String words) {
        String lower = Normalizer.normalize(words.toLowerCase(Locale.ROOT), Normalizer.Form.NFC);
        String slug = WORD_BREAK.matcher(NO_NAME.matcher(lower).replaceAll("-")).replaceAll("");
        String base = slug.substring(
                0, slug.offsetByCodePoints(0, Math.min(slug.codePointCount(0, slug.length()), LONGEST_NAME)));
        String name = base;
        for (int i = 2; !names.add(name); i++) {
            name = base + "-" + i;
        }
        return name;
    }

    private String text() {
        StringBuilder text = new StringBuilder()
                .append(Yaml.comment("The source freshness and tests of the dbt project " + manifest.project()
                        + ", from `belfry import dbt`."))
                .append("\ndefaults:\n  which:\n    source: ")
                .append(Yaml.scalar(request.source().name()))
                .append("\n  who:")
                .append(who())
                .append("\n  every: 1h\n\nmonitors:")
                .append(monitorsByModel.isEmpty() ? " []\n" : "");
        monitorsByModel.forEach((model, monitors) ->
                text.append('\n').append(Yaml.comment(model).indent(2)).append(String.join("", monitors)));
        if (!leftOut.isEmpty()) {
            text.append("\n# Left out:\n");
            leftOut.forEach(one ->
                    text.append(Yaml.comment(one.name() + ": " + one.reason())).append('\n'));
        }
        return text.toString();
    }

    private String who() {
        return request.warnings().isEmpty()
                ? " " + Yaml.list(request.who())
                : "\n    warning: " + Yaml.list(request.warnings()) + "\n    critical: " + Yaml.list(request.who());
    }
}
