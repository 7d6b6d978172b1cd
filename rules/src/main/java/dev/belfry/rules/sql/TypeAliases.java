package dev.belfry.rules.sql;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names of types that mean something else on one database than on most, such as {@code real} or {@code float}. */
public final class TypeAliases {
    /** A name, its size, and what follows, as in {@code float(24)[]}. */
    private static final Pattern TYPE =
            Pattern.compile("([a-z_0-9 ]+?) ?(?:\\(([\\d, ]+)\\))?((?: unsigned|\\[\\d*])*)");

    /** A float of up to this many bits is stored in four bytes. */
    private static final int SINGLE_PRECISION = 24;

    private TypeAliases() {}

    /** The type that this database makes of the name. Any other name is left as it is. */
    public static String resolve(Syntax syntax, String typed) {
        String tidy = typed.strip().toLowerCase(Locale.ROOT).replaceFirst("^(enum|set) ?\\(.*", "$1");
        Matcher type = TYPE.matcher(tidy);
        if (!type.matches()) {
            return typed;
        }
        String size = type.group(2);
        if (type.group(1).equals("float") && size != null && size.matches("\\d{1,2}") && syntax != Syntax.SNOWFLAKE) {
            return (Integer.parseInt(size) <= SINGLE_PRECISION ? "real" : "double") + type.group(3);
        }
        String meant = syntax.typeMeant(type.group(1));
        return meant.equals(type.group(1)) ? typed : meant + (size == null ? "" : "(" + size + ")") + type.group(3);
    }
}
