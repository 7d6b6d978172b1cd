package dev.belfry.engine.querying.source.files.typing;

import dev.belfry.rules.sql.Syntax;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Belfry's own statements to DuckDB. */
public record DuckDbStatements(Connection connection) {
    /** How a failure starts after which DuckDB has to be opened anew. */
    public static final String FATAL = "FATAL Error";

    public static boolean isFatal(Exception failure) {
        return String.valueOf(failure.getMessage()).startsWith(FATAL);
    }

    public static String name(String name) {
        return Syntax.DUCKDB.quote(withoutNul(name));
    }

    public static String text(String text) {
        return Syntax.DUCKDB.literal(withoutNul(text));
    }

    public static String list(Collection<String> texts) {
        return texts.stream().map(DuckDbStatements::text).collect(Collectors.joining(", ", "[", "]"));
    }

    /** It would end the statement. */
    private static String withoutNul(String text) {
        return text.replace('\0', '\uFFFD');
    }

    /** Finds this name in SQL or in a message. */
    public static Pattern mention(String name) {
        return Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)");
    }

    public void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** One at a time, because two transactions that both create it conflict. */
    public void createSchema(String schema) throws SQLException {
        synchronized (DuckDbStatements.class) {
            run("CREATE SCHEMA IF NOT EXISTS " + schema);
        }
    }

    /** The result as text, with NULL as the empty string. */
    public List<List<String>> rows(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(Objects.requireNonNullElse(result.getString(i), ""));
                }
                rows.add(row);
            }
            return rows;
        }
    }
}
