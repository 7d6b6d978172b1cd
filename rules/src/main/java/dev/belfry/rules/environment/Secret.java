package dev.belfry.rules.environment;

import java.util.regex.Pattern;

/** Text that must not be printed by accident. */
public record Secret(String reveal) {
    private static final int SHORTEST_DISTINCTIVE = 6;

    /** A very short secret is left inside longer words, where a mask would garble the text and so give it away. */
    public String maskIn(String text) {
        if (reveal.length() >= SHORTEST_DISTINCTIVE || !text.contains(reveal)) {
            return text.replace(reveal, toString());
        }
        return text.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(reveal) + "(?!\\p{Alnum})", toString());
    }

    @Override
    public String toString() {
        return "***";
    }
}
