package dev.belfry.engine.querying.source;

import dev.belfry.engine.support.Words;
import java.util.function.Consumer;

/** Passes on rows that will be kept in memory, and fails the statement once they hold too much text. */
public final class TextLimit implements Consumer<ResultRow> {
    private final long mostCharacters;
    private final Consumer<ResultRow> eachRow;
    private long characters;

    public TextLimit(long mostCharacters, Consumer<ResultRow> eachRow) {
        this.mostCharacters = mostCharacters;
        this.eachRow = eachRow;
    }

    @Override
    public void accept(ResultRow row) {
        for (int i = 0; i < row.columns().size(); i++) {
            String text = row.text(i);
            characters += text == null ? 0 : text.length();
        }
        if (characters > mostCharacters) {
            throw new SourceException(
                    SourceException.Kind.STATEMENT,
                    "the rows hold more than " + Words.count(mostCharacters, "character") + ", which is the limit");
        }
        eachRow.accept(row);
    }
}
