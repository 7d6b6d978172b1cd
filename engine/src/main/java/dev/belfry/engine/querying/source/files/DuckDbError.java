package dev.belfry.engine.querying.source.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What DuckDB said about the copy of a file. It names the copy, and suggests options that Belfry does not have. */
record DuckDbError(String said, Path copy, Path file) {
    private static final Pattern WIDTH =
            Pattern.compile("(?s)CSV Error on Line: (\\d+).*Expected Number of Columns: (\\d+) Found: (\\d+)");
    private static final Pattern JSON_LINE = Pattern.compile("(?<=at byte \\d{1,9} in line )\\d+");
    private static final Pattern OF_NO_USE = Pattern.compile(
            "(?s)(Possible (fixes|Solution)|Try auto-detecting|\\nLINE \\d).*|(?-s:Original Line: .*)|^Invalid Input Error: ");

    BadFile worded() throws IOException {
        Matcher width = WIDTH.matcher(said);
        if (width.find()) {
            return wrongWidth(width.group(1), Integer.parseInt(width.group(2)), Integer.parseInt(width.group(3)));
        }
        String cause = OF_NO_USE.matcher(said).replaceAll("").replace(" in file \"" + copy + "\"", "");
        Matcher line = JSON_LINE.matcher(cause);
        if (line.find()) {
            // DuckDB counts objects and not lines, and gives one too many.
            cause = line.replaceFirst(String.valueOf(lineOfObject(Long.parseLong(line.group()) - 1)));
        }
        return new BadFile("cannot read " + file + ": " + cause);
    }

    private BadFile wrongWidth(String line, int expected, int found) {
        String fix =
                expected == 1 ? "keep at most 20 title lines above the header" : "give every row one for each column";
        return new BadFile(
                "line %s of %s has %s cells than the header's %s; %s, and quote values that hold the separator"
                        .formatted(line, file, found > expected ? "more" : "fewer", expected, fix));
    }

    private long lineOfObject(long number) throws IOException {
        try (Lines lines = new Lines(copy)) {
            for (long objects = 0; objects < number; ) {
                objects += "".equals(lines.next()) ? 0 : 1;
            }
            return lines.number();
        }
    }
}
