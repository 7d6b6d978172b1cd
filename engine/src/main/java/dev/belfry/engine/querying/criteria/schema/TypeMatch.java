package dev.belfry.engine.querying.criteria.schema;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether a column has the type that a rule asks for, however the database spells it. */
final class TypeMatch {
    /** The first name of each line stands for the others. */
    private static final Map<String, String> USUAL_NAMES = usualNames(
            "tinyint, int1, byteint",
            "smallint, int2, int16, short, smallserial, serial2",
            "mediumint, int3, middleint",
            "integer, int, int4, int32, signed, serial, serial4",
            "bigint, int8, int64, long, bigserial, serial8",
            "hugeint, int128",
            "utinyint, uint8",
            "usmallint, uint16",
            "uinteger, uint32",
            "ubigint, uint64",
            "decimal, numeric, number, dec, fixed",
            "bignumeric, bigdecimal",
            "real, float4, float",
            "double, double precision, float8, float64",
            "varchar, character varying, char varying, text, string, nvarchar, nvarchar2, varchar2, nchar varying, "
                    + "national varchar, national character varying",
            "char, character, bpchar, nchar, national char, national character",
            "blob, bytea, bytes",
            "bit, bitstring",
            "varbit, bit varying",
            "boolean, bool, logical",
            "time, time without time zone",
            "timetz, time with time zone",
            "timestamp, timestamp without time zone, timestamp_ntz, timestampntz, datetime, timestamp_us",
            "timestamptz, timestamp with time zone, timestamp_tz",
            "timestamp_ltz, timestampltz, timestamp with local time zone");

    /** Snowflake stores every integer as this one type. */
    private static final String ANY_INTEGER = "NUMBER(38,0)";

    private static final Set<String> INTEGERS = Set.of("tinyint", "smallint", "integer", "bigint");

    /** A size may stand in the middle, as in {@code timestamp(3) with time zone}. */
    private static final Pattern SIZE = Pattern.compile("\\((\\d+(?:,-?\\d+)?)\\)");

    /** PostgreSQL's driver calls an array of int4 {@code _int4}, whatever its dimensions. */
    private static final Pattern ARRAY = Pattern.compile("_(.+)|(.+?)(?: array)?(?:\\[\\d*])+|(.+) array");

    /** @param size empty if it has none */
    private record Type(String name, String size) {}

    private TypeMatch() {}

    /**
     * A family such as {@code number} takes any of its types, and a type without a size takes any size.
     *
     * @param family of the type that was found
     */
    static boolean matches(String required, String type, String family) {
        Type wanted = parse(required);
        Type found = parse(type);
        return required.strip().equalsIgnoreCase(family)
                || (INTEGERS.contains(wanted.name()) && type.equalsIgnoreCase(ANY_INTEGER))
                // MariaDB's JSON is a LONGTEXT, and its catalog calls it so.
                || (wanted.name().equals("longtext") && found.name().equals("json"))
                || (wanted.name().equals(found.name())
                        && (wanted.size().isEmpty()
                                || found.size().isEmpty()
                                || wanted.size().equals(found.size())));
    }

    private static Type parse(String type) {
        String tidy = type.strip()
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\s+", " ")
                .replaceAll(" ?([(,]) ?| (?=\\))", "$1")
                // A type of the user's own may come with quotes and its schema.
                .replace("\"", "")
                .replaceFirst("^\\w+\\.", "");
        Matcher sized = SIZE.matcher(tidy);
        String size = sized.find() ? sized.group(1) : "";
        String name = usualName(sized.replaceAll(""));
        return new Type(name, name.equals("decimal") && size.matches("\\d+") ? size + ",0" : size);
    }

    private static String usualName(String name) {
        Matcher array = ARRAY.matcher(name);
        if (array.matches()) {
            return usualName(array.replaceFirst("$1$2$3")) + "[]";
        }
        if (name.matches(".* (unsigned|zerofill)")) {
            return usualName(name.replaceAll(" (unsigned|zerofill)", "")) + " unsigned";
        }
        // The fields of an interval and the labels of an enum are not reported.
        return USUAL_NAMES.getOrDefault(name, name.replaceFirst("^(interval|enum)[ (].*", "$1"));
    }

    private static Map<String, String> usualNames(String... lines) {
        Map<String, String> usual = new HashMap<>();
        for (String line : lines) {
            List<String> names = List.of(line.split(", ", -1));
            names.forEach(name -> usual.put(name, names.get(0)));
        }
        return Map.copyOf(usual);
    }
}
