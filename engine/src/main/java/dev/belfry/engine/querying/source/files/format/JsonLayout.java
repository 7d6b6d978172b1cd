package dev.belfry.engine.querying.source.files.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.text.Line;
import dev.belfry.engine.querying.source.files.text.Lines;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One JSON object on each line. Each key is a column, and so is each nested key that {@code types} names with dots. */
final class JsonLayout implements Layout {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private record Cell(String name, Holds holds, @Nullable String text) {}

    private final RowSink row;
    private final Set<String> dotted;

    /** The objects that hold a key of {@link #dotted}, at any depth. */
    private final Set<String> parents = new HashSet<>();

    JsonLayout(Set<String> declared, RowSink row) {
        this.row = row;
        this.dotted = declared.stream()
                .filter(name -> name.contains("."))
                .map(FileColumn::key)
                .collect(Collectors.toSet());
        for (String name : dotted) {
            for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
                parents.add(name.substring(0, dot));
            }
        }
    }

    @Override
    public Outcome read(Line line, Lines rest) throws IOException {
        List<Cell> cells = new ArrayList<>();
        char[] text = line.text().toCharArray();
        try (JsonParser json = JSON.createParser(text)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                return misfit(line);
            }
            readObject(json, text, "", cells);
            if (json.nextToken() != null) {
                return misfit(line);
            }
        } catch (JsonProcessingException e) {
            return misfit(line);
        }
        for (Cell cell : cells) {
            int column = row.column(cleaned(cell.name(), line), cell.holds());
            if (cell.text() != null) {
                row.set(column, cleaned(cell.text(), line));
            }
        }
        return Outcome.ROW;
    }

    private void readObject(JsonParser json, char[] text, String parent, List<Cell> cells) throws IOException {
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            String name = parent.concat(key);
            JsonToken value = json.nextToken();
            Cell cell;
            if (value.isStructStart()) {
                int start = (int) json.currentTokenLocation().getCharOffset();
                if (value == JsonToken.START_OBJECT && parents.contains(FileColumn.key(name))) {
                    readObject(json, text, name + ".", cells);
                } else {
                    json.skipChildren();
                }
                int end = (int) json.currentTokenLocation().getCharOffset() + 1;
                cell = new Cell(name, Holds.NESTED, new String(text, start, end - start));
            } else if (value == JsonToken.VALUE_NULL) {
                cell = new Cell(name, Holds.NOTHING, null);
            } else {
                cell = new Cell(name, value == JsonToken.VALUE_STRING ? Holds.STRINGS : Holds.SCALARS, json.getText());
            }
            if (parent.isEmpty() ? !name.isBlank() : dotted.contains(FileColumn.key(name))) {
                cells.add(cell);
            }
        }
    }

    private static Outcome misfit(Line line) {
        return Outcome.isNot("a JSON object; JSON Lines has one whole object on each line", line);
    }

    /** A character that is written as an escape was not cleaned with the rest of its line. */
    private static String cleaned(String text, Line line) {
        return line.plain() ? text : Lines.clean(text);
    }
}
