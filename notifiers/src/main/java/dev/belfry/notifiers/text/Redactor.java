package dev.belfry.notifiers.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Makes what a service or a library said fit to be a cause: one short line without the destination's secrets. */
public final class Redactor {
    private static final int LENGTH = 300;
    private static final int SHORTEST_DISTINCTIVE = 6;

    private final List<String> secrets;

    public Redactor(Collection<String> secrets) {
        // Longest first, because one secret may hold another.
        this.secrets = secrets.stream()
                .map(String::strip)
                .filter(secret -> !secret.isEmpty())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    public String clean(String text) {
        String result = text;
        for (String secret : secrets) {
            // Inside a longer word, the mask of a very short secret would garble the text and so give it away.
            String found = secret.length() < SHORTEST_DISTINCTIVE ? "(?<!\\p{Alnum})%s(?!\\p{Alnum})" : "%s";
            result = result.replaceAll(found.formatted(Pattern.quote(secret)), "***");
        }
        return Text.line(result, LENGTH);
    }

    /** The messages of a failure and of its causes. */
    public String describe(Throwable failure) {
        var text = new StringBuilder();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String message = Objects.requireNonNullElse(
                            cause.getMessage(), cause.getClass().getSimpleName())
                    .strip();
            if (text.indexOf(message) < 0) {
                text.append(text.isEmpty() ? "" : ": ").append(message);
            }
        }
        return clean(text.toString());
    }
}
