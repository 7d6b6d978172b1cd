package dev.belfry.notifiers.chart;

import static java.util.Map.entry;

import java.util.Map;

/** Writes the numbers and times of an axis in strokes, so that no font is needed. */
final class Labels {
    static final double HEIGHT = 16;

    private static final double UNIT = HEIGHT / 9;
    private static final double ADVANCE = 8 * UNIT;
    private static final double THICKNESS = 1.8;

    /** Each stroke is a row of points. A point is two digits: x from 0 to 6, and y from 0 at the top to 9. */
    private static final Map<Character, String> STROKES = Map.ofEntries(
            entry('0', "20 30 41 53 56 48 39 29 18 06 03 11 20"),
            entry('1', "12 30 39"),
            entry('2', "02 11 20 30 41 52 53 09 59"),
            entry('3', "01 10 40 51 53 44 24,44 55 58 49 19 08"),
            entry('4', "49 40 06 56"),
            entry('5', "50 10 04 33 44 55 57 48 39 19 08"),
            entry('6', "40 20 11 03 07 18 29 39 48 57 55 44 24 05"),
            entry('7', "00 50 29"),
            entry('8', "14 03 01 10 40 51 53 44 14 05 08 19 49 58 55 44"),
            entry('9', "19 39 48 56 52 41 30 20 11 02 04 15 35 54"),
            entry('.', "28 38 39 29 28"),
            entry(':', "23 33 34 24 23,27 37 38 28 27"),
            entry('-', "15 45"),
            entry('+', "05 65,32 38"),
            entry('E', "50 00 09 59,04 44"),
            entry('k', "00 09,43 07,26 59"),
            entry('M', "09 00 36 60 69"),
            entry('B', "09 00 40 51 53 44 04,44 55 58 49 09"),
            entry('d', "50 59,54 43 13 04 08 19 49 58"),
            entry('h', "00 09,04 23 43 54 59"),
            entry('m', "03 09,04 13 23 34 39,34 43 53 64 69"),
            entry('s', "54 43 13 04 05 16 46 57 58 49 19 08"));

    private Labels() {}

    static double width(String text) {
        return text.length() * ADVANCE;
    }

    static void write(Canvas canvas, String text, double left, double top, int colour) {
        for (int i = 0; i < text.length(); i++) {
            double x = left + i * ADVANCE;
            for (String stroke : STROKES.getOrDefault(text.charAt(i), "").split(",", -1)) {
                for (int to = 3; to < stroke.length(); to += 3) {
                    canvas.line(
                            x + offset(stroke, to - 3),
                            top + offset(stroke, to - 2),
                            x + offset(stroke, to),
                            top + offset(stroke, to + 1),
                            THICKNESS,
                            colour);
                }
            }
        }
    }

    private static double offset(String stroke, int index) {
        return (stroke.charAt(index) - '0') * UNIT;
    }
}
