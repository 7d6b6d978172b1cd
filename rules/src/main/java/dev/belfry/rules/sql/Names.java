package dev.belfry.rules.sql;

import dev.belfry.rules.model.TableId;
import dev.belfry.rules.text.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names as people type them, made into SQL: a plain one is folded and quoted, and a quoted one is kept as written. */
public final class Names {
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_$]*+");
    private static final String QUOTED = "\"(?:[^\"]++|\"\")++\"|`(?:[^`]++|``)++`";
    private static final Pattern QUOTED_PART = Pattern.compile(QUOTED);
    private static final Pattern COLUMN_PART = Pattern.compile(QUOTED + "|" + PLAIN);
    private static final Pattern TABLE_PART =
            Pattern.compile(QUOTED + "|(?:" + Variables.PATTERN + "|[\\p{L}\\p{N}_$-])++");
    private static final Set<String> CONSTANTS =
            Set.of("null", "true", "false", "current_date", "current_timestamp", "localtimestamp");

    private Names() {}

    /** A column, possibly dotted. Anything else is an expression, and is left as written. */
    public static String column(Syntax syntax, String typed) {
        List<String> parts = columnParts(typed);
        return parts.isEmpty() ? typed : join(syntax, parts, Map.of());
    }

    /** What people call a column: its last part, without quotes. Empty for an expression. */
    public static Optional<String> label(String typed) {
        List<String> parts = columnParts(typed);
        return parts.isEmpty() ? Optional.empty() : Optional.of(unquoted(parts.get(parts.size() - 1)));
    }

    /** @throws IllegalArgumentException if it is not a table's name */
    public static String table(Syntax syntax, String typed) {
        return table(syntax, typed, Map.of());
    }

    /** A dotted name in which each variable is an identifier or part of one. */
    public static String table(Syntax syntax, String typed, Map<String, ? extends @Nullable String> values) {
        return join(syntax, tableParts(typed), values);
    }

    /**
     * The table that a name means, whether it is as typed or is finished SQL.
     *
     * @throws IllegalArgumentException if it is not a table's name
     */
    public static TableId tableId(Syntax syntax, String typed) {
        List<String> parts = tableParts(typed).stream()
                .map(part -> PLAIN.matcher(part).matches() ? syntax.fold(part) : unquoted(part))
                .toList();
        // BigQuery lets one pair of quotes hold a whole path.
        return TableId.of(
                syntax == Syntax.BIGQUERY ? List.of(String.join(".", parts).split("\\.", -1)) : parts);
    }

    private static List<String> tableParts(String typed) {
        List<String> parts = split(TABLE_PART, typed.strip());
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("\"" + typed
                    + "\" is not the name of a table; put double quotes around an unusual name, or use query for SQL");
        }
        return parts;
    }

    /** A finished name as people would type it. */
    public static String shown(String sql) {
        return sql.replaceAll("[\"`]", "");
    }

    /** One identifier, whatever its variables hold. */
    static String part(Syntax syntax, String typed, Map<String, ? extends @Nullable String> values) {
        if (isQuoted(typed)) {
            return quoted(syntax, typed, Variables.replace(unquoted(typed), use -> use.textIn(values)));
        }
        String name = Variables.replace(typed, use -> use.textIn(values));
        return quoted(syntax, typed, PLAIN.matcher(name).matches() ? syntax.fold(name) : unquoted(name));
    }

    private static String quoted(Syntax syntax, String typed, String name) {
        if (name.isBlank() || name.indexOf(0) >= 0) {
            throw new IllegalArgumentException(typed + " does not give a name");
        }
        return syntax.quote(name);
    }

    private static String join(Syntax syntax, List<String> parts, Map<String, ? extends @Nullable String> values) {
        StringJoiner sql = new StringJoiner(".");
        parts.forEach(part -> sql.add(part(syntax, part, values)));
        return sql.toString();
    }

    private static List<String> columnParts(String typed) {
        String text = typed.strip();
        return CONSTANTS.contains(text.toLowerCase(Locale.ROOT)) || text.contains("${")
                ? List.of()
                : split(COLUMN_PART, text);
    }

    /** Empty unless the whole text is parts with dots between them. */
    private static List<String> split(Pattern part, String text) {
        List<String> parts = new ArrayList<>();
        Matcher matcher = part.matcher(text);
        for (int at = 0; matcher.region(at, text.length()).lookingAt(); at = matcher.end() + 1) {
            parts.add(matcher.group());
            if (matcher.end() == text.length()) {
                return parts;
            }
            if (text.charAt(matcher.end()) != '.') {
                break;
            }
        }
        return List.of();
    }

    private static boolean isQuoted(String part) {
        return QUOTED_PART.matcher(part).matches();
    }

    private static String unquoted(String part) {
        if (!isQuoted(part)) {
            return part;
        }
        String quote = part.substring(0, 1);
        return part.substring(1, part.length() - 1).replace(quote + quote, quote);
    }
}
