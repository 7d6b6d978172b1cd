package dev.belfry.rules.read.template;

import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.ProblemsException;
import dev.belfry.rules.read.rule.WordingReader;
import dev.belfry.rules.yaml.Document;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in templates. {@code use: checks/range} is the resource {@code packs/checks/range.yaml}. */
public final class Packs {
    private static final String FOLDER = "packs";
    private static final String SUFFIX = ".yaml";
    private static final Pattern NAME = Pattern.compile("[a-z0-9-]++/[a-z0-9-]++");
    private static final Map<String, Template> TEMPLATES = new ConcurrentHashMap<>();
    private static @Nullable List<String> names;

    /**
     * @param required the params that have no default
     * @param yaml the whole file
     */
    public record Pack(String name, String description, List<String> required, String yaml) {}

    private Packs() {}

    /** Every pack, by name. */
    public static List<Pack> all() {
        return names().stream().map(Packs::show).toList();
    }

    /** @throws IllegalArgumentException if there is no such pack */
    public static Pack show(String name) {
        Template template =
                template(name).orElseThrow(() -> new IllegalArgumentException(Spelling.unknown("pack", name, names())));

        String description = template.body().get(WordingReader.DESCRIPTION.name()) instanceof Node.Scalar text
                ? text.text().strip()
                : "";
        return new Pack(name, description, template.required(), text(name).orElseThrow());
    }

    public static Optional<Template> template(String name) {
        return Optional.ofNullable(TEMPLATES.computeIfAbsent(
                name, same -> text(name).map(text -> parse(name, text)).orElse(null)));
    }

    public static synchronized List<String> names() {
        if (names == null) {
            names = listed();
        }
        return names;
    }

    private static List<String> listed() {
        try {
            Path code = Path.of(Packs.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            if (Files.isDirectory(code)) {
                return namesUnder(Path.of(Objects.requireNonNull(Packs.class.getResource("/" + FOLDER))
                        .toURI()));
            }
            try (FileSystem jar = FileSystems.newFileSystem(code)) {
                return namesUnder(jar.getPath(FOLDER));
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("the built-in packs cannot be listed", e);
        }
    }

    private static List<String> namesUnder(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.map(file -> folder.relativize(file).toString().replace('\\', '/'))
                    .filter(file -> file.endsWith(SUFFIX))
                    .map(file -> file.replace(SUFFIX, ""))
                    .sorted()
                    .toList();
        }
    }

    private static Optional<String> text(String name) {
        try (InputStream in = NAME.matcher(name).matches()
                ? Packs.class.getResourceAsStream("/" + FOLDER + "/" + name + SUFFIX)
                : null) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Template parse(String name, String text) {
        List<Problem> problems = new ArrayList<>();
        ReadContext context = new ReadContext(problems);
        String file = FOLDER + "/" + name + SUFFIX;
        Template template = context.attempt(
                Place.startOf(file),
                () -> Template.read(ReadContext.need(new Document(file, text, context).root()), context));
        if (template == null || !problems.isEmpty()) {
            throw new ProblemsException(problems);
        }
        return template.asPack(name);
    }
}
