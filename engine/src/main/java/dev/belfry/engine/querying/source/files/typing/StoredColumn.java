package dev.belfry.engine.querying.source.files.typing;

import dev.belfry.engine.querying.source.files.format.FileColumn;
import java.time.Instant;
import java.util.Optional;

/**
 * A column of a table's stored rows. Its cells are kept as text beside their values, so that it can be typed anew when
 * later values call for it, even after its files have gone.
 *
 * @param slot the number in its names there
 * @param typedOn how many values it had when it was last typed
 * @param values how many it has been given in all
 * @param scale the most decimals that a value has
 * @param strayAt when the files were last written as a stray value was read
 */
public record StoredColumn(int slot, TypedColumn typed, long typedOn, long values, int scale, Instant strayAt) {
    /** With more decimals, a product of a few factors has more digits than a DECIMAL holds. */
    private static final int MAX_EXACT_SCALE_IN_PRODUCTS = 6;

    public static String cell(int slot) {
        return "cell" + slot;
    }

    public FileColumn field() {
        return typed.field();
    }

    /** The SQL for its value in new rows, under its name. Empty if only its cell is stored. */
    public Optional<String> conversion() {
        return typed instanceof TypedColumn.Spelled spelled
                ? Optional.of(spelled.notation().convertIfFitting(cell(slot)) + " AS " + value())
                : Optional.empty();
    }

    /** The SQL for what monitors read. */
    public String shown() {
        return typed.shown(typed instanceof TypedColumn.Spelled ? value() : cell(slot));
    }

    /** The same with no more decimals than it needs, since those of a product's factors add up. */
    public String shownInProducts() {
        if (!isDecimal()) {
            return shown();
        }
        return "CAST(%s AS %s)"
                .formatted(value(), scale > MAX_EXACT_SCALE_IN_PRODUCTS ? "DOUBLE" : "DECIMAL(38," + scale + ")");
    }

    public boolean isDecimal() {
        return typed instanceof TypedColumn.Spelled spelled
                && spelled.notation().type().equals(Notations.DECIMAL);
    }

    String value() {
        return "value" + slot;
    }
}
