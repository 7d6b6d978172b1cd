package dev.belfry.rules.java;

import dev.belfry.rules.text.Variables;
import java.math.BigDecimal;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Puts values into a Java expression so that they never become code. A bare variable is a string, unless it stands next
 * to an operator of arithmetic or comparison, or is written {@code ${name:number}}.
 */
public final class JavaVariables {
    private static final Pattern STRING =
            Pattern.compile("\"\"\"(?:[^\"\\\\]++|\\\\[^$]|\"(?!\"\"))*+\"\"\"|\"(?:[^\"\\\\]++|\\\\[^$])*+\"");
    private static final Pattern PIECE = Pattern.compile(
            "(?<string>" + STRING + ")|(?<inert>'(?:[^'\\\\]|\\\\.)++'|//[^\\n]*+|/\\*(?:[^*]++|\\*(?!/))*+\\*/)|"
                    + Variables.PATTERN + "|(?<stray>\"|\\\\u)");
    private static final String OPERATORS = "<>=+-*/%";

    private JavaVariables() {}

    /** @throws IllegalArgumentException if a variable is unknown, or its value cannot stand where it is used */
    public static String fill(String code, Map<String, @Nullable String> values) {
        // The compiler refuses what is too long, filled or not.
        if (code.length() > ExpressionCompiler.MOST_CHARACTERS
                || Variables.in(code).isEmpty()) {
            return code;
        }
        StringBuilder filled = new StringBuilder();
        Matcher piece = PIECE.matcher(code);
        while (piece.find()) {
            piece.appendReplacement(filled, Matcher.quoteReplacement(fill(code, piece, values)));
        }
        return piece.appendTail(filled).toString();
    }

    private static String fill(String code, Matcher piece, Map<String, @Nullable String> values) {
        if (piece.group("stray") != null
                || piece.group().contains("\\u0022")
                || piece.group().contains("\\u005")) {
            throw new IllegalArgumentException("a string is never closed, or an escape hides where it ends");
        }
        if (piece.group("string") != null) {
            return Variables.replace(piece.group(), use -> StringEscapeUtils.escapeJava(use.textIn(values)));
        }
        if (piece.group("inert") != null) {
            return piece.group();
        }
        Variables.Use use = Variables.in(piece.group()).get(0);
        String value = use.textIn(values);
        return use.hasForm("number")
                        || isOperand(
                                code.substring(0, piece.start()).strip(),
                                code.substring(piece.end()).strip())
                ? number(use, value.strip())
                : " \"" + StringEscapeUtils.escapeJava(value) + "\" ";
    }

    private static boolean isOperand(String before, String after) {
        return !after.startsWith(".")
                && ((!before.isEmpty() && OPERATORS.indexOf(before.charAt(before.length() - 1)) >= 0)
                        || (!after.isEmpty() && (OPERATORS.indexOf(after.charAt(0)) >= 0 || after.startsWith("!="))));
    }

    private static String number(Variables.Use use, String value) {
        if (value.equals("true") || value.equals("false")) {
            return value;
        }
        if (!value.matches("-?\\d{1,18}(\\.\\d{1,40})?")) {
            throw new IllegalArgumentException(use.typed() + " is \"" + value
                    + "\", which is not a number; for text, use equals(\"" + use.typed() + "\")");
        }
        return "(" + new BigDecimal(value).toPlainString() + (value.contains(".") ? ")" : "L)");
    }
}
