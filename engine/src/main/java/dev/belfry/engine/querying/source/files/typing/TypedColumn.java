package dev.belfry.engine.querying.source.files.typing;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.belfry.engine.querying.source.files.format.FileColumn;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the text of one column becomes values. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface TypedColumn {
    FileColumn field();

    default boolean isIn(Notation.Family family) {
        return this instanceof Spelled spelled && spelled.notation().family() == family;
    }

    /** SQL for what monitors read, given what is stored: the value of a {@link Spelled} column, or else the cell. */
    default String shown(String stored) {
        return stored;
    }

    /** Whether it has found fault with a value, which may be that of a row that is then removed. */
    default boolean complains() {
        return this instanceof Unreadable
                || (this instanceof Text text && text.why() != null)
                || (this instanceof Spelled spelled && spelled.strays() > 0);
    }

    /** What to say when this failure of this SQL comes from this column. */
    default Optional<String> explain(String failure, String sql) {
        return Optional.empty();
    }

    /**
     * @param strays how many values do not fit the notation, and are NULL
     * @param stray one of them, and where it is
     */
    record Spelled(FileColumn field, Notation notation, long strays, String stray) implements TypedColumn {}

    /** Its format says what it is, so its cells are stored in that type. */
    record Known(FileColumn field, @Nullable String declared) implements TypedColumn {
        @Override
        public String shown(String stored) {
            return declared == null ? stored : "TRY_CAST(" + stored + " AS " + declared + ")";
        }
    }

    /** JSON objects and arrays, perhaps among plain values. */
    record Nested(FileColumn field, @Nullable String declared) implements TypedColumn {
        @Override
        public String shown(String stored) {
            return "TRY_CAST(json(coalesce(TRY_CAST(%1$s AS JSON), to_json(%1$s))) AS %2$s)"
                    .formatted(stored, Objects.requireNonNullElse(declared, "JSON"));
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
