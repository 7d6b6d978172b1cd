package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.format.PatternLayout;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;
import dev.belfry.rules.config.LinePattern;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs a table's {@code pattern} on DuckDB's RE2. */
record Re2Engine(Connection connection) implements PatternLayout.Engine {
    @Override
    public List<String> match(LinePattern pattern, List<String> lines) throws BadFile {
        List<String> groups = IntStream.rangeClosed(0, pattern.columns().size())
                .mapToObj(i -> "g" + i)
                .toList();
        // The first group is the whole match, which is empty if there is none.
        String sql = """
                SELECT CASE WHEN m.g0 = '' THEN '' ELSE concat(%s) END
                FROM (SELECT regexp_extract(line, %s, %s) AS m FROM (SELECT unnest(string_split(?, chr(10))) AS line))""".formatted(
                groups.stream().skip(1).map(group -> "m." + group + ", chr(10)").collect(Collectors.joining(", ")),
                DuckDbStatements.text("^(" + pattern.regex() + ")"),
                DuckDbStatements.list(groups));
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setString(1, String.join("\n", lines));
            List<String> matched = new ArrayList<>(lines.size());
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    matched.add(result.getString(1));
                }
            }
            return matched;
        } catch (SQLException e) {
            throw new BadFile("its `pattern` cannot be run: " + e.getMessage());
        }
    }
}
