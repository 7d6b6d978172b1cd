package dev.belfry.rules.java;

import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the columns of an expression in which every use of {@code row} names one with a plain literal. */
public final class NamedColumns {
    private static final Pattern TOKEN = Pattern.compile("""
              \\brow \\s*\\.\\s* \\w+ \\s*\\(\\s* "(?<column>[^"\\\\]*+)" \\s*[,)]
            | (?<unclear> \\brow\\b | "{3} | \\\\u )
            | "(?:[^"\\\\]++|\\\\.)*+" | '(?:[^'\\\\]++|\\\\.)*+' | //[^\\n]* | /\\*.*?\\*/
            """, Pattern.COMMENTS | Pattern.DOTALL);

    private NamedColumns() {}

    public static Optional<Set<String>> in(String expression) {
        Set<String> columns = new LinkedHashSet<>();
        Matcher token = TOKEN.matcher(expression);
        while (token.find()) {
            if (token.group("unclear") != null) {
                return Optional.empty();
            }
            if (token.group("column") != null) {
                columns.add(token.group("column"));
            }
        }
        return Optional.of(columns);
    }
}
