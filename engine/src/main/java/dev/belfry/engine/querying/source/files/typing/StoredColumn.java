package dev.belfry.engine.querying.source.files.typing;

import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.typing.ColumnType.Kind;
import java.time.Instant;
import java.util.Optional;

/**
 * A column of a table's stored rows. Its cells are kept as text beside their values, so that it can be typed anew when
 * later values call for it, even after its files have gone.
 *
 * @param typedOn how many values it had when it was last typed
 * @param values how many it has been given in all
 * @param scale the most decimals that a value has
 * @param strayAt when the files were last written as a stray value was read
 */
public record StoredColumn(FileColumn field, ColumnType type, long typedOn, long values, int scale, Instant strayAt) {
    /** With more decimals, a product of a few factors has more digits than a DECIMAL holds. */
    private static final int MAX_EXACT_SCALE_IN_PRODUCTS = 6;

    /** The SQL name under which a column's text is stored. */
    public static String cell(FileColumn field) {
        return DuckDbStatements.name("cell " + field.key());
    }

    /** The same for its converted values. */
    public static String value(FileColumn field) {
        return DuckDbStatements.name("value " + field.key());
    }

    /** The SQL for its value in new rows, under its name. Empty if only its cell is stored. */
    public Optional<String> conversion() {
        return type.kind() == Kind.CONVERTED
                ? Optional.of(type.notation().convertIfFitting(cell(field)) + " AS " + value(field))
                : Optional.empty();
    }

    /** The SQL for what monitors read. */
    public String shown() {
        return switch (type.kind()) {
            case CONVERTED -> value(field);
            case UNREADABLE ->
                "CAST(error(" + DuckDbStatements.text(type.fault()) + ") AS "
                        + type.notation().type() + ")";
            default -> type.notation().convert(cell(field));
        };
    }

    /** The same with no more decimals than it needs, since those of a product's factors add up. */
    public String shownInProducts() {
        String narrow = scale > MAX_EXACT_SCALE_IN_PRODUCTS ? "DOUBLE" : "DECIMAL(38," + scale + ")";
        return isDecimal() ? "CAST(" + value(field) + " AS " + narrow + ")" : shown();
    }

    public boolean isDecimal() {
        return type.kind() == Kind.CONVERTED && type.notation().type().equals(Notations.DECIMAL);
    }

    public boolean holdsJson() {
        return type.notation().type().equals("JSON");
    }

    /** What to say when this failure of this SQL comes from this column. */
    public Optional<String> explain(String failure, String sql) {
        if (type.kind() == Kind.UNREADABLE && failure.contains(type.fault())) {
            return Optional.of(type.fault());
        }
        boolean blamed = type.kind() == Kind.TEXT
                && !type.fault().isEmpty()
                && failure.matches("(?s).*(VARCHAR|convert string).*")
                && DuckDbStatements.mention(field.name()).matcher(sql).find();
        return blamed ? Optional.of(type.fault() + ". " + failure) : Optional.empty();
    }
}
