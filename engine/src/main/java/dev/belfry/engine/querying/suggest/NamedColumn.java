package dev.belfry.engine.querying.suggest;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.yaml.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A column, with the ways to write its name. */
record NamedColumn(String name, Column.Kind kind, Syntax syntax) {
    private static final Pattern PLAIN =
            Pattern.compile("(?i)(?!(?:null|true|false|current_\\w+|localtimestamp)$)[a-z_]\\w*");
    /** No database reserves a name that has one of these words. */
    private static final Pattern UNRESERVED = Pattern.compile(
            "status|state|outcome|success|failed|code|job|task|pipeline|tenant|vendor|customer|duration|elapsed"
                    + "|latency|seconds|ms|amount|total|bytes|records|loaded|name|id");

    /** The words of the name, in lower case: "finishedAt" has "finished" and "at". */
    List<String> words() {
        return Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})")
                .splitAsStream(name)
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
    }

    boolean says(Pattern word) {
        return words().stream().anyMatch(word.asMatchPredicate());
    }

    boolean isNumber() {
        return kind == Column.Kind.DECIMAL || kind == Column.Kind.FLOAT;
    }

    /** For the statements that are sent. */
    String sql() {
        return syntax.quote(name);
    }

    /** For a rule's {@code time} and {@code by}. */
    String typed() {
        return isPlain() ? name : Syntax.ANSI.quote(name);
    }

    /** For a rule's own SQL, where a reserved word needs quotes too. */
    String inSql() {
        return isPlain() && says(UNRESERVED) ? name : sql();
    }

    /** The entry of a {@code which} for these keys, if there are any. */
    static List<String> by(List<NamedColumn> keys) {
        return keys.isEmpty()
                ? List.of()
                : List.of(
                        "by: " + Yaml.list(keys.stream().map(NamedColumn::typed).toList()));
    }

    /** Without those whose names a rule would take for variables. */
    static List<NamedColumn> allOf(Source source, String table, Predicate<Column> usable) {
        return source.query("SELECT * FROM " + table + " WHERE 1 = 0", 1, row -> {}).stream()
                .filter(column -> usable.test(column) && !column.name().contains("${"))
                .map(column -> new NamedColumn(
                        column.name(), column.kind(), source.dialect().syntax()))
                .toList();
    }

    /** @throws IllegalArgumentException if none has that name, in any letter case */
    static NamedColumn named(String typed, List<NamedColumn> fields) {
        String name = Names.label(typed).orElse(typed);
        return Stream.concat(
                        fields.stream().filter(field -> field.name.equals(name)),
                        fields.stream().filter(field -> field.name.equalsIgnoreCase(name)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(Spelling.unknown(
                        "column", typed, fields.stream().map(NamedColumn::name).toList())));
    }

    private boolean isPlain() {
        return PLAIN.matcher(name).matches() && syntax.fold(name).equals(name);
    }
}
