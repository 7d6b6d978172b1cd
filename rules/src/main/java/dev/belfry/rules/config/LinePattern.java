package dev.belfry.rules.config;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A table's {@code pattern}. It is run by RE2, whose time is linear in the length of a line.
 *
 * @param regex in RE2's syntax, with the named groups as its only capturing groups
 * @param columns their names, in order
 */
public record LinePattern(String regex, List<String> columns) {
    private static final int LONGEST = 5_000;
    private static final Pattern PIECE = Pattern.compile("""
            (?sx) (?<refused> \\(\\?<?[=!] | \\(\\?> | \\\\[1-9k] | (?:[*+?]|\\{[\\d,]++})\\+ )
            | (?<atom> \\\\Q.*?(?:\\\\E|$) | \\\\[pPx]\\{[^}]*+} | \\\\[pP]. | \\[\\^?]?(?:\\[:\\^?\\w++:]|\\\\.|[^]])*+] | \\{(?!\\d) )
            | \\(\\?P?<(?<name>[^>]*+)> | (?<unnamed> \\((?!\\?) ) | \\\\. | .""");

    /** @throws IllegalArgumentException if it is no such pattern */
    public static LinePattern parse(String typed) {
        if (typed.length() > LONGEST) {
            throw new IllegalArgumentException("a pattern may have at most 5,000 characters");
        }
        StringBuilder regex = new StringBuilder();
        // Java checks the structure. It spells names and character classes differently, so it is not shown those.
        StringBuilder structure = new StringBuilder();
        List<String> columns = new ArrayList<>();
        for (Matcher piece = PIECE.matcher(typed); piece.find(); ) {
            if (piece.group("refused") != null) {
                throw new IllegalArgumentException(piece.group()
                        + " is not supported: a pattern has no lookaround, backreference or possessive repeat");
            }
            String name = piece.group("name");
            if (name != null) {
                columns.add(name);
            }
            String written = name != null ? "(" : piece.group("unnamed") != null ? "(?:" : piece.group();
            regex.append(written);
            structure.append(piece.group("atom") != null ? "x" : written);
        }
        try {
            Pattern.compile(structure.toString());
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("this is not a valid pattern: " + e.getDescription(), e);
        }
        checkNames(columns);
        return new LinePattern(regex.toString(), List.copyOf(columns));
    }

    private static void checkNames(List<String> columns) {
        if (columns.isEmpty()) {
            throw new IllegalArgumentException("a pattern needs a named group for each column, as in (?<level>[A-Z]+)");
        }
        Set<String> seen = new HashSet<>();
        for (String column : columns) {
            if (column.isBlank() || !seen.add(column.strip().toLowerCase(Locale.ROOT))) {
                throw new IllegalArgumentException("each group needs a name of its own, but <" + column + "> is not");
            }
        }
    }
}
