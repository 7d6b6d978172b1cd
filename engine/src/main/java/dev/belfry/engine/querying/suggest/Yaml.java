package dev.belfry.engine.querying.suggest;

import java.text.Normalizer;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Any text as YAML that reads back the same, with no more quotes than it needs. */
public final class Yaml {
    private static final Pattern WORD = Pattern.compile("(?!(?i:null)$)[A-Za-z_][\\w.-]*+");
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)\\w[\\w .,'\"`()<>=*/+@-]*+(?<! )");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");
    private static final Pattern BEYOND_ASCII = Pattern.compile("[^ -~]");
    private static final Pattern COMMENT_LINE = Pattern.compile("\\S.{0,95}(?=\\s|$)|\\S++");

    private Yaml() {}

    public static String scalar(String text) {
        return PLAIN.matcher(text).matches() ? text : quoted(text);
    }

    /** The value of a key, on lines of its own if it has several. */
    public static String block(String text) {
        String lines = text.strip().replace("\r\n", "\n");
        return lines.contains("\n") && !needsEscapes(lines.replace('\n', ' '))
                ? "|-\n" + lines.indent(2).stripTrailing()
                : scalar(lines);
    }

    public static String list(List<String> items) {
        return items.stream()
                .map(item -> WORD.matcher(item).matches() ? item : quoted(item))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    public static String comment(String text) {
        return COMMENT_LINE
                .matcher(UNPRINTABLE.matcher(text).replaceAll(" "))
                .results()
                .map(line -> "# " + line.group())
                .collect(Collectors.joining("\n"));
    }

    /** The rule reader composes accents, except where they are written as escapes. */
    private static boolean needsEscapes(String text) {
        return UNPRINTABLE.matcher(text).find() || !Normalizer.isNormalized(text, Normalizer.Form.NFC);
    }

    private static String quoted(String text) {
        if (!needsEscapes(text)) {
            return "'" + text.replace("'", "''") + "'";
        }
        String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"");
        return '"'
                + BEYOND_ASCII
                        .matcher(escaped)
                        .replaceAll(found -> "\\\\U"
                                + HexFormat.of().toHexDigits(found.group().codePointAt(0)))
                + '"';
    }
}
