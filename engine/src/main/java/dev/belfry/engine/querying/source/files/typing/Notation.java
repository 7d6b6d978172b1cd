package dev.belfry.engine.querying.source.files.typing;

import java.util.List;
import java.util.regex.Pattern;

/**
 * One way in which the values of a type are written.
 *
 * @param shape what each value looks like, in the syntax that Java and DuckDB share
 * @param conversion SQL for the value of the text {@code $v}, which is NULL if it has none
 */
public record Notation(Family family, String type, String shape, String conversion) {
    public enum Family {
        BOOLEAN,
        INTEGER,
        OTHER,
        DECIMAL_POINT,
        DECIMAL_COMMA,
        TIME,
        DAY_FIRST,
        MONTH_FIRST,
        /** Written like a date, in an order that the values cannot tell. */
        SHORT_YEAR;

        boolean isTime() {
            return compareTo(TIME) >= 0;
        }
    }

    String convert(String text) {
        return conversion.replace("$v", text);
    }

    /** SQL for the value, which is NULL unless the text has this shape. */
    String convertIfFitting(String text) {
        return "CASE WHEN regexp_full_match(%s, %s) THEN %s END"
                .formatted(text, DuckDbStatements.text(shape), convert(text));
    }

    /** Whether the other reads the same text as another value. */
    boolean isRivalledBy(Notation other) {
        return type.equals(other.type)
                && ((family == Family.DAY_FIRST && other.family == Family.MONTH_FIRST)
                        || (family == Family.DECIMAL_POINT && other.family == Family.DECIMAL_COMMA));
    }

    long countMatches(List<String> values) {
        return values.stream().filter(Pattern.compile(shape).asMatchPredicate()).count();
    }

    Notation as(String otherType) {
        return new Notation(family, otherType, shape, "TRY_CAST(" + conversion + " AS " + otherType + ")");
    }
}
