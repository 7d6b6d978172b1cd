package dev.belfry.engine.querying.source.files.format;

import dev.belfry.engine.querying.source.files.text.Line;
import dev.belfry.engine.querying.source.files.text.Lines;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells a last row of totals from one about something that is called "total". */
final class CsvTotals {
    private static final Predicate<String> LABEL =
            Pattern.compile("(?i)(?:(?:grand |sub)?totals?|sum):?").asMatchPredicate();
    private static final Predicate<String> AMOUNT =
            Pattern.compile("[-+]?[\\d., ']*+%?").asMatchPredicate();
    private static final Predicate<String> NUMBER =
            Pattern.compile("[-+]?\\d++(\\.\\d++)?").asMatchPredicate();

    /** A spreadsheet adds up exact values, and writes rounded ones. */
    private static final double ROUNDING = 0.001;

    private CsvTotals() {}

    static boolean hasLabel(List<String> cells) {
        return cells.stream().anyMatch(LABEL);
    }

    /** Whether the label comes first, and only numbers follow it. */
    static boolean hasOnlyAmounts(List<String> cells) {
        List<String> filled = cells.stream().filter(cell -> !cell.isEmpty()).toList();
        return LABEL.test(filled.get(0)) && filled.stream().skip(1).allMatch(AMOUNT);
    }

    /** Whether a number of the last row is the sum of its column, with either decimal mark. Subtotals are not added. */
    static boolean addUp(List<String> totals, Line last, Lines file, char separator) throws IOException {
        double[] sums = new double[2 * totals.size()];
        for (Line line = file.next(); line != null && line.number() < last.number(); line = file.next()) {
            List<String> cells = CsvHead.cells(line.text(), separator);
            if (cells.size() == totals.size() && !hasLabel(cells)) {
                Arrays.setAll(sums, i -> sums[i] + amount(cells.get(i / 2), i % 2 == 1));
            }
        }
        return IntStream.range(0, sums.length)
                .anyMatch(i ->
                        Math.abs(sums[i] - amount(totals.get(i / 2), i % 2 == 1)) < ROUNDING * Math.abs(sums[i]));
    }

    /** 0 unless it is a number. */
    private static double amount(String cell, boolean decimalComma) {
        String plain = (decimalComma ? cell.replace(".", "").replace(',', '.') : cell).replaceAll("[, '%]", "");
        return NUMBER.test(plain) ? Double.parseDouble(plain) : 0;
    }
}
