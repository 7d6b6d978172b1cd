package dev.belfry.engine.querying.source.files;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the text of one column becomes values. */
sealed interface TypedColumn {
    FileColumn field();

    default boolean isIn(Notation.Family family) {
        return this instanceof Spelled spelled && spelled.notation().family() == family;
    }

    /** SQL for what is stored, given the staged text. */
    default String stored(String text) {
        return text;
    }

    /** SQL for what monitors read, given what is stored. */
    default String shown(String stored) {
        return stored;
    }

    /** Whether the rows of changed files, typed by themselves, can join these. A complaint may be about a row that is gone. */
    default boolean admits(TypedColumn changed) {
        boolean complains = this instanceof Unreadable || (this instanceof Text text && text.why() != null);
        return !complains && field().equals(changed.field()) && (equals(changed) || changed instanceof Empty);
    }

    /** What to say when this failure of this SQL comes from this column. */
    default Optional<String> explain(String failure, String sql) {
        return Optional.empty();
    }

    record Spelled(FileColumn field, Notation notation) implements TypedColumn {
        @Override
        public String stored(String text) {
            return notation.convert(text);
        }
    }

    /** @param why what keeps it from being a number, if most of its values are numbers */
    record Text(FileColumn field, @Nullable String why) implements TypedColumn {
        @Override
        public Optional<String> explain(String failure, String sql) {
            boolean blamed = why != null
                    && failure.matches("(?s).*(VARCHAR|convert string).*")
                    && DuckDbStatements.mention(field.name()).matcher(sql).find();
            return blamed ? Optional.of(why + ". " + failure) : Optional.empty();
        }
    }

    /** JSON strings that look like numbers. They stay text, since a version or an id looks the same. */
    record Quoted(FileColumn field) implements TypedColumn {
        @Override
        public Optional<String> explain(String failure, String sql) {
            String why =
                    "column %1$s is text because its numbers are in quotes; set the table's `types` to {%1$s: DOUBLE}, or use a cast";
            return new Text(field, why.formatted(field.name())).explain(failure, sql);
        }
    }

    /** Without a value or a declared type it is a bare NULL, which DuckDB takes for whatever type is needed. */
    record Empty(FileColumn field, @Nullable String type) implements TypedColumn {
        @Override
        public String shown(String stored) {
            return type == null ? "NULL" : "CAST(NULL AS " + type + ")";
        }
    }

    /** It fails the statements that read it, and no others. */
    record Unreadable(FileColumn field, String type, String why) implements TypedColumn {
        @Override
        public String shown(String stored) {
            return "CAST(error(" + DuckDbStatements.text(why) + ") AS " + type + ")";
        }

        @Override
        public Optional<String> explain(String failure, String sql) {
            return failure.contains(why) ? Optional.of(why) : Optional.empty();
        }
    }
}
