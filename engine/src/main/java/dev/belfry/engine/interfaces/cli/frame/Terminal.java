package dev.belfry.engine.interfaces.cli.frame;

import java.io.PrintWriter;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Standard output, for data, and standard error, for everything else.
 *
 * @param input gives the next line that the person types; empty if there is none
 */
public record Terminal(PrintWriter out, PrintWriter err, Supplier<String> input) {

    /** Control characters, and those that reorder or break a line. */
    private static final Pattern UNSAFE =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

    /** Text on one line that cannot move the cursor or change the colours. */
    public static String harmless(String text) {
        return UNSAFE.matcher(text).replaceAll(found -> found.group().isBlank() ? " " : "\uFFFD");
    }

    /** One line of data. */
    public void print(String line) {
        out.print(harmless(line) + "\n");
    }

    /** One line for the person: progress, a total, a warning. */
    public void note(String line) {
        out.flush();
        err.print(harmless(line) + "\n");
        err.flush();
    }

    public void print(AlignedTable table) {
        table.lines().forEach(line -> out.print(line + "\n"));
    }

    /** Records, maps and lists, with names in snake_case, enums in lower case and times in ISO 8601. */
    public void printJson(Object value) {
        JsonOutput.write(out, value);
    }
}
