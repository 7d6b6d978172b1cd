package dev.belfry.engine.querying.source.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** One JSON object on each line. */
record JsonLayout() implements Layout {
    @Override
    public Judge judge(Lines lines) {
        return line -> {
            if (line.isBlank()) {
                return LineKind.NO_ROW;
            }
            String text = line.strip();
            if (text.startsWith("{") && lines.isUnfinished() && !isComplete(text)) {
                return LineKind.HALF_WRITTEN;
            }
            if (!text.startsWith("{") || !text.endsWith("}")) {
                throw new BadFile("line " + lines.number() + " of " + lines.file()
                        + " is not a JSON object; JSON Lines has one whole object on each line");
            }
            return LineKind.ROW;
        };
    }

    @Override
    public Map<String, List<FileColumn>> fields(DuckDbStatements duck, List<String> copies) throws SQLException {
        Map<String, List<FileColumn>> fields = new HashMap<>();
        String keys = """
                SELECT filename, key, type FROM (
                    SELECT filename, unnest(keys) AS key, unnest(types) AS type, generate_subscripts(keys, 1) AS place
                    FROM (SELECT DISTINCT filename, json_keys(json) AS keys, json_type(json, '$.*') AS types FROM %s))
                GROUP BY ALL ORDER BY min(place), key""";
        for (List<String> row : duck.rows(keys.formatted(objects(copies)))) {
            if (!row.get(1).isBlank()) {
                fields.computeIfAbsent(row.get(0), copy -> new ArrayList<>())
                        .add(new FileColumn(row.get(1), holds(row.get(2))));
            }
        }
        return fields;
    }

    @Override
    public String select(List<String> copies, List<FileColumn> fields) {
        List<String> keys = fields.stream().map(FileColumn::name).distinct().toList();
        Map<String, StringJoiner> spellings = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            spellings
                    .computeIfAbsent(FileColumn.key(keys.get(i)), key -> new StringJoiner(", "))
                    .add("cells[" + (i + 1) + "]");
        }
        StringJoiner columns = new StringJoiner(", ").add("filename AS " + FILE);
        // An accent that JSON wrote as an escape was not composed with the rest of its line.
        spellings.forEach(
                (key, cells) -> columns.add("nfc_normalize(coalesce(" + cells + ")) AS " + DuckDbStatements.name(key)));
        List<String> pointers = keys.stream()
                .map(key -> "/" + key.replace("~", "~0").replace("/", "~1"))
                .toList();
        return "SELECT %s FROM (SELECT filename, json_extract_string(json, %s::VARCHAR[]) AS cells FROM %s)"
                .formatted(columns, DuckDbStatements.list(pointers), objects(copies));
    }

    private static String objects(List<String> copies) {
        return "read_ndjson_objects(" + DuckDbStatements.list(copies) + ", filename = true)";
    }

    private static FileColumn.Holds holds(String type) {
        return switch (type) {
            case "NULL" -> FileColumn.Holds.NOTHING;
            case "VARCHAR" -> FileColumn.Holds.STRINGS;
            case "OBJECT", "ARRAY" -> FileColumn.Holds.NESTED;
            default -> FileColumn.Holds.SCALARS;
        };
    }

    private static boolean isComplete(String line) {
        try (JsonParser parser = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .build()
                .createParser(line)) {
            parser.nextToken();
            parser.skipChildren();
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
