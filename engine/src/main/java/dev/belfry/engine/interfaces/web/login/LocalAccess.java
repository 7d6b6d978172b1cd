package dev.belfry.engine.interfaces.web.login;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a running daemon listens, and a token that lasts as long as it does. They are kept in its state folder, so that
 * whoever is paged can still reach it while the configuration file has a mistake.
 */
public record LocalAccess(String url, String token) {
    private static final String FILE = "running";

    /** Finds {@code state} in a file that may not even be YAML. */
    private static final Pattern STATE = Pattern.compile(
            "(?im)(?:^[\\uFEFF\"']?|[{,]\\s*[\"']?)state[\"']?\\s*:[ \\t]*[\"']?((?:\\$\\{\\w+}|[^\"',{}#\\r\\n])+)");

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

    public static String urlOf(String host, int port) {
        String local = Map.of("0.0.0.0", "127.0.0.1", "::", "::1").getOrDefault(host, host);
        return "http://" + (local.contains(":") ? "[" + local + "]" : local) + ":" + port;
    }

    public void writeTo(Path stateFolder) throws IOException {
        Secrets.write(stateFolder.resolve(FILE), url + "\n" + token + "\n");
    }

    /** Empty if no daemon has left one that this user may read. */
    public static Optional<LocalAccess> besideBroken(Path configFile, Map<String, String> environment)
            throws IOException {
        String text =
                Files.isReadable(configFile) ? new String(Files.readAllBytes(configFile), StandardCharsets.UTF_8) : "";
        Matcher written = STATE.matcher(text);
        String folder = VARIABLE.matcher(written.find() ? written.group(1).strip() : "state")
                .replaceAll(use -> Matcher.quoteReplacement(environment.getOrDefault(use.group(1), "")));
        Path file = configFile.resolveSibling(folder).resolve(FILE);
        List<String> lines = Files.isReadable(file) ? Files.readAllLines(file) : List.of();
        return lines.size() == 2 ? Optional.of(new LocalAccess(lines.get(0), lines.get(1))) : Optional.empty();
    }

    @Override
    public String toString() {
        return url;
    }
}
