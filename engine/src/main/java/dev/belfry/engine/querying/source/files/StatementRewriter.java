package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.sql.Token;
import dev.belfry.rules.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives one statement what a view cannot: dotted names, the column {@code _file} only where it is named, and decimals
 * that are narrow enough to multiply.
 */
final class StatementRewriter {
    private static final Set<String> FOLLOWS_TABLE = Set.of(
            "where group order having limit offset qualify window union except intersect on using join left right full inner cross natural asof anti semi positional select"
                    .split(" "));

    private final DuckDbStatements duck;
    private final List<LoadedTable> tables;
    private final Tokens tokens;
    private final boolean withFileName;
    private final boolean forProducts;

    /** @param tables those that it names */
    StatementRewriter(DuckDbStatements duck, List<LoadedTable> tables, String sql) {
        this.duck = duck;
        this.tables = tables;
        this.tokens = Tokens.of(Syntax.DUCKDB, sql);
        this.withFileName =
                IntStream.range(0, tokens.size()).anyMatch(i -> isName(i) && name(i).equalsIgnoreCase("_file"));
        this.forProducts = hasDecimals(tables)
                && IntStream.range(0, tokens.size()).filter(this::isProduct).count() > 1;
    }

    /** False for most statements, which are then spared the work. */
    static boolean mayApply(List<LoadedTable> tables, String sql) {
        return LoadedTable.FILE_COLUMN.matcher(sql).find()
                || hasDecimals(tables)
                || columns(tables)
                        .anyMatch(column ->
                                column.holdsJson() || column.field().name().contains("."));
    }

    String rewritten() throws SQLException {
        if (!needsStandIns()) {
            return withDottedNames();
        }
        return tables.stream()
                .map(table -> standIn(table) + " AS NOT MATERIALIZED (" + table.select(withFileName, forProducts) + ")")
                .collect(Collectors.joining(", ", "WITH ", " SELECT * FROM (" + withDottedNames() + ")"));
    }

    /** Whether a WITH clause has to stand in for the tables' views. */
    private boolean needsStandIns() {
        return withFileName || forProducts;
    }

    private String withDottedNames() throws SQLException {
        StringBuilder sql = new StringBuilder();
        // For each open parenthesis, whether its SELECT list is being read.
        Deque<Boolean> selecting = new ArrayDeque<>(List.of(false));
        for (int i = 0, end; i < tokens.size(); i = end) {
            end = endOfDottedName(i);
            boolean isWholeItem = selecting.element()
                    && List.of("select", "distinct", ",").contains(tokens.lower(i - 1))
                    && List.of(",", "from").contains(tokens.lower(end));
            Optional<String> other = end > i + 1 ? replacement(i, end, isWholeItem) : Optional.empty();
            sql.append(other.isPresent() ? other.get() + " " : tokens.text(i, end));
            switch (tokens.lower(i)) {
                case "(", "[", "{" -> selecting.push(false);
                case ")", "]", "}" -> {
                    if (selecting.size() > 1) {
                        selecting.pop();
                    }
                }
                case "select", "from" -> {
                    selecting.pop();
                    selecting.push(tokens.is(i, "select"));
                }
                default -> {}
            }
        }
        return sql.toString();
    }

    private Optional<String> replacement(int start, int end, boolean isWholeItem) throws SQLException {
        List<String> parts = IntStream.iterate(start, i -> i < end, i -> i + 2)
                .mapToObj(this::name)
                .toList();
        for (LoadedTable table : tables) {
            if (String.join(".", parts).equalsIgnoreCase(table.name)) {
                boolean hasAlias = tokens.is(end, "as") || (isName(end) && !FOLLOWS_TABLE.contains(tokens.lower(end)));
                return !needsStandIns()
                        ? Optional.empty()
                        : Optional.of(
                                standIn(table) + (hasAlias ? "" : " AS " + DuckDbStatements.name(table.lastName)));
            }
        }
        boolean qualified = isTableOrAlias(parts.get(0))
                && columns(tables)
                        .anyMatch(
                                column -> (column.field().key() + ".").startsWith(FileColumn.key(parts.get(1)) + "."));
        Optional<String> field = qualified
                ? field(DuckDbStatements.name(parts.get(0)) + ".", parts.subList(1, parts.size()), end)
                : field("", parts, end);
        return field.map(sql -> isWholeItem ? sql + " AS " + DuckDbStatements.name(parts.get(parts.size() - 1)) : sql);
    }

    /** The flat key of this name, or else the nested one. Empty if the name has nothing to do with either. */
    private Optional<String> field(String qualifier, List<String> parts, int end) throws SQLException {
        String key = FileColumn.key(String.join(".", parts));
        String flat = qualifier + DuckDbStatements.name(String.join(".", parts));
        boolean hasFlat = false;
        boolean related = false;
        for (LoadedTable table : tables) {
            boolean isOwn = table.columns().stream()
                    .anyMatch(column -> column.field().key().equals(key));
            hasFlat |= isOwn;
            // A dotted name in `types` is a column of its own.
            if (!(table instanceof TextTable text) || new FileColumn(key, Holds.NOTHING).typeIn(table.config) != null) {
                continue;
            }
            for (StoredColumn column : table.columns()) {
                if (column.holdsJson() && key.startsWith(column.field().key() + ".")) {
                    related = true;
                    Optional<String> path = text.stored().jsonPath(duck, column.field(), key);
                    if (path.isPresent()) {
                        String nested = "json_extract_string(%s, %s)"
                                .formatted(
                                        qualifier
                                                + DuckDbStatements.name(
                                                        column.field().name()),
                                        DuckDbStatements.text(path.get()));
                        String value = isOwn ? "coalesce(CAST(" + flat + " AS VARCHAR), " + nested + ")" : nested;
                        return Optional.of(isComparedWithNumber(end) ? "TRY_CAST(" + value + " AS DOUBLE)" : value);
                    }
                }
            }
        }
        // A nested key that no row has becomes a column that is not there, and so an error.
        return parts.size() > 1 && (hasFlat || related) ? Optional.of(flat) : Optional.empty();
    }

    /** Just past the name that starts here, whose last part is not that of a method call. */
    private int endOfDottedName(int start) {
        int end = start + 1;
        while (isName(start)
                && !tokens.is(start - 1, ".")
                && tokens.is(end, ".")
                && isName(end + 1)
                && !tokens.is(end + 2, "(")) {
            end += 2;
        }
        return end;
    }

    private boolean isTableOrAlias(String word) {
        return IntStream.range(1, tokens.size())
                .filter(i -> isName(i) && name(i).equalsIgnoreCase(word) && !tokens.is(i + 1, "."))
                .anyMatch(i -> List.of("from", "join", "as", ")").contains(tokens.lower(i - 1))
                        || tables.stream()
                                .anyMatch(table -> table.lastName.equalsIgnoreCase(name(i))
                                        || table.lastName.equalsIgnoreCase(name(i - 1))));
    }

    private boolean isComparedWithNumber(int at) {
        boolean orders =
                tokens.is(at, "between") || ((tokens.is(at, "<") || tokens.is(at, ">")) && !tokens.is(at + 1, ">"));
        int value = tokens.is(at + 1, "=") ? at + 2 : at + 1;
        return orders && tokens.isDigits(tokens.is(value, "-") ? value + 1 : value);
    }

    private boolean isProduct(int at) {
        return tokens.is(at, "*")
                && !List.of("(", ",", ".", "select", "distinct").contains(tokens.lower(at - 1));
    }

    private boolean isName(int at) {
        return at < tokens.size()
                && (tokens.get(at).kind() == Token.Kind.QUOTED_NAME
                        || (tokens.get(at).kind() == Token.Kind.WORD
                                && !Character.isDigit(tokens.get(at).text().charAt(0))));
    }

    private String name(int at) {
        String text = tokens.get(at).text();
        return tokens.get(at).kind() == Token.Kind.QUOTED_NAME
                ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
                : text;
    }

    private static String standIn(LoadedTable table) {
        return DuckDbStatements.name(table.name);
    }

    private static boolean hasDecimals(List<LoadedTable> tables) {
        return columns(tables).anyMatch(StoredColumn::isDecimal);
    }

    private static Stream<StoredColumn> columns(List<LoadedTable> tables) {
        return tables.stream().flatMap(table -> table.columns().stream());
    }
}
