package dev.belfry.engine.querying.criteria.schema;

import dev.belfry.engine.querying.criteria.history.HistoryNeed;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Whether a column has the type that a rule asks for, however the database spells it. */
final class ColumnTypes {
    /** The first name of each line stands for the others. */
    private static final List<List<String>> SYNONYMS = List.of(
            List.of("smallint", "int2", "smallserial"),
            List.of("integer", "int", "int4", "serial"),
            List.of("bigint", "int8", "int64", "bigserial"),
            List.of("decimal", "numeric", "number"),
            List.of("real", "float4"),
            List.of("double", "double precision", "float8", "float64"),
            List.of("varchar", "character varying", "text", "string"),
            List.of("char", "character", "bpchar"),
            List.of("boolean", "bool"),
            List.of("timestamp", "timestamp without time zone", "timestamp_ntz", "timestampntz", "datetime"),
            List.of("timestamptz", "timestamp with time zone", "timestamp_tz"),
            List.of("timestamp_ltz", "timestampltz"));

    /** Snowflake stores every integer as this one type. */
    private static final String ANY_INTEGER = "NUMBER(38,0)";

    private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");

    private ColumnTypes() {}

    /** A family such as {@code number} takes any of its types, and a type without a size takes any size. */
    static boolean matches(String required, HistoryNeed.Field field) {
        String wanted = canonical(required);
        String found = canonical(field.type());
        return required.strip().equalsIgnoreCase(field.family())
                || (INTEGERS.contains(wanted) && field.type().equalsIgnoreCase(ANY_INTEGER))
                || wanted.equals(found)
                || wanted.equals(withoutSize(found))
                || found.equals(withoutSize(wanted));
    }

    private static String canonical(String type) {
        String tidy =
                type.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ").replaceAll(" ?([(),]) ?", "$1");
        String name = withoutSize(tidy);
        return SYNONYMS.stream()
                .filter(names -> names.contains(name))
                .findFirst()
                .map(names -> names.get(0) + tidy.substring(name.length()))
                .orElse(tidy);
    }

    private static String withoutSize(String type) {
        return type.replaceFirst("\\([\\d,]+\\)$", "");
    }
}
