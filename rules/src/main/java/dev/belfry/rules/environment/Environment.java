package dev.belfry.rules.environment;

import dev.belfry.rules.model.Problem;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.TextFiles;
import dev.belfry.rules.yaml.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Fills in the environment variables and secret files that the operator's file names, and resolves its paths. It
 * collects every secret, so that messages can mask them.
 */
public final class Environment {
    private static final Pattern REFERENCE =
            Pattern.compile("\\$\\$\\{|\\$\\{(?:file:([^}]++)|([A-Za-z_]\\w*+))}|\\$\\{");
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)pass|pwd|secret|token|auth(?!enticator)|key(?!_file$)|credential|cookie|signature");
    private static final Pattern URL_PASSWORD =
            Pattern.compile("//[^/:@]*+:([^/@]++)@|(?i:password|pwd|secret|token|key)=([^&;]++)");

    private static final int SHORTEST_SECRET_PATH = 16;

    private final Path home;
    private final Function<String, @Nullable String> variables;
    private final ReadContext context;
    private final Set<String> secrets = new HashSet<>();

    public Environment(Path home, Function<String, @Nullable String> variables, Collection<Problem> problems) {
        this.home = home;
        this.variables = variables;
        this.context = new ReadContext(problems, scalar -> resolve(scalar, problems));
    }

    /** For values that are needed at once, so that an unset variable is a mistake. */
    public ReadContext context() {
        return context;
    }

    /** For values that are needed later: each unset variable goes to the list. */
    public ReadContext context(List<Problem> unset) {
        return context.resolving(scalar -> resolve(scalar, unset));
    }

    public <A, T> Deferred<T> deferred(Node node, Type<A> type, Function<A, T> build) {
        List<Problem> unset = new ArrayList<>();
        T value = type.map(build).read(node, context(unset));
        return new Deferred<>(value, List.copyOf(unset));
    }

    public Path path(String typed) {
        return home.resolve(typed).normalize();
    }

    public Secret secret(String text) {
        secrets.add(text);
        return new Secret(text);
    }

    public @Nullable Secret secretIfAny(@Nullable String text) {
        return text == null ? null : secret(text);
    }

    /**
     * An address whose path is itself the credential. The path is also masked alone, since a server's error may repeat
     * it.
     */
    public Secret secretUrl(String url) {
        String path = url.replaceFirst("^\\w+://[^/?]*+", "");
        if (path.length() >= SHORTEST_SECRET_PATH) {
            secrets.add(path);
        }
        secrets.add(url);
        return url(url);
    }

    /** An address that may be shown, apart from a password in it. */
    public Secret url(String url) {
        URL_PASSWORD
                .matcher(url)
                .results()
                .map(match -> Objects.requireNonNullElse(match.group(1), match.group(2)))
                .forEach(secrets::add);
        return new Secret(url);
    }

    /** Headers or driver properties. Masking a value such as "true" everywhere would garble messages, so names decide. */
    public Map<String, Secret> settings(Map<String, String> values) {
        Map<String, Secret> settings = new LinkedHashMap<>();
        values.forEach((name, value) -> {
            settings.put(name, new Secret(value));
            if (SECRET_NAME.matcher(name).find()) {
                secrets.add(value.replaceFirst("^(?i:bearer|basic|token) +", ""));
            }
        });
        return Collections.unmodifiableMap(settings);
    }

    /** Longest first, so that a secret which holds another is masked whole. */
    public Set<Secret> secrets() {
        Set<Secret> ordered = secrets.stream()
                .filter(text -> !text.isBlank())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Secret::new)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        return Collections.unmodifiableSet(ordered);
    }

    private @Nullable String resolve(Node.Scalar scalar, Collection<Problem> unset) {
        List<Problem> missing = new ArrayList<>();
        String text = REFERENCE.matcher(scalar.text()).replaceAll(match -> {
            if (match.group().equals("${")) {
                throw new IllegalArgumentException(
                        "a variable is written ${NAME} or ${file:PATH}; write $${ for the text ${");
            }
            try {
                return Matcher.quoteReplacement(
                        match.group().equals("$${")
                                ? "${"
                                : match.group(1) == null
                                        ? variable(match.group(2))
                                        : TextFiles.read(path(match.group(1).strip()))
                                                .stripTrailing());
            } catch (IllegalArgumentException e) {
                missing.add(scalar.at().error(match.group() + ": " + e.getMessage()));
                return "";
            }
        });
        unset.addAll(missing);
        return missing.isEmpty() ? text : null;
    }

    /** CI systems give an empty value for a secret that they withhold. */
    private String variable(String name) {
        String value = variables.apply(name);
        if (value == null || value.isEmpty()) {
            throw new IllegalArgumentException(
                    "the environment variable " + name + " is " + (value == null ? "not set" : "empty"));
        }
        return value;
    }
}
