package dev.belfry.engine.querying.suggest;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Any text as YAML that reads back the same, with no more quotes than it needs. */
final class Yaml {
    private static final Pattern WORD = Pattern.compile("(?!(?i:null)$)[A-Za-z_][\\w.-]*+");
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)\\w[\\w .,'\"`()<>=*/-]*+(?<! )");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");
    private static final Pattern COMMENT_LINE = Pattern.compile("\\S.{0,95}(?=\\s|$)|\\S++");

    private Yaml() {}

    static String scalar(String text) {
        return PLAIN.matcher(text).matches() ? text : quoted(text);
    }

    static String list(List<String> items) {
        return items.stream()
                .map(item -> WORD.matcher(item).matches() ? item : quoted(item))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    static String comment(String text) {
        return COMMENT_LINE
                .matcher(UNPRINTABLE.matcher(text).replaceAll(" "))
                .results()
                .map(line -> "# " + line.group())
                .collect(Collectors.joining("\n"));
    }

    private static String quoted(String text) {
        if (!UNPRINTABLE.matcher(text).find()) {
            return "'" + text.replace("'", "''") + "'";
        }
        String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"");
        return '"'
                + UNPRINTABLE
                        .matcher(escaped)
                        .replaceAll(found -> "\\\\U"
                                + HexFormat.of().toHexDigits(found.group().codePointAt(0)))
                + '"';
    }
}
