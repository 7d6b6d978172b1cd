package dev.belfry.rules.time;

import java.util.BitSet;

/** One of a cron's five fields, which reads its text into a set of numbers. */
enum CronField {
    MINUTE("minute", 0, 59, ""),
    HOUR("hour", 0, 23, ""),
    DAY("day of the month", 1, 31, ""),
    MONTH("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    WEEKDAY("day of the week", 0, 7, "sun mon tue wed thu fri sat");

    /** The bit of {@link #DAY} that stands for {@code L}. */
    static final int LAST_DAY = 0;

    private final String label;
    private final int least;
    private final int most;
    private final String names;

    CronField(String label, int least, int most, String names) {
        this.label = label;
        this.least = least;
        this.most = most;
        this.names = names;
    }

    BitSet read(String text) {
        BitSet values = new BitSet();
        for (String item : text.split(",", -1)) {
            if (this == DAY && item.equals("l")) {
                values.set(LAST_DAY);
            } else {
                addRange(item, values);
            }
        }
        return values;
    }

    private void addRange(String item, BitSet values) {
        String[] stepped = item.split("/", 2);
        String[] ends = (stepped[0].equals("*") ? least + "-" + most : stepped[0]).split("-", 2);
        int from = value(ends[0]);
        int openEnd = stepped.length == 2 ? most : from;
        int to = ends.length == 2 ? value(ends[1]) : openEnd;
        if (this == WEEKDAY && to == 0 && from > 0) {
            to = 7;
        }
        if (to < from) {
            throw new IllegalArgumentException("the %s range \"%s\" runs backwards; write %s-%s,%s-%s"
                    .formatted(label, item, from, most, least, to));
        }
        int step = stepped.length == 2 ? step(stepped[1]) : 1;
        for (int value = from; value <= to; value += step) {
            values.set(this == WEEKDAY ? value % 7 : value);
        }
    }

    private int value(String word) {
        int named = word.matches("[a-z]{3}") ? names.indexOf(word) : -1;
        int value = named >= 0 ? named / 4 + least : number(word);
        if (value < least || value > most) {
            String orName = names.isEmpty() ? "" : ", a name such as " + names.substring(0, 3);
            throw new IllegalArgumentException(
                    "\"%s\" is no %s; write %s to %s%s or *".formatted(word, label, least, most, orName));
        }
        return value;
    }

    private int step(String word) {
        int step = number(word);
        if (step < 1 || step > most) {
            throw new IllegalArgumentException(
                    "\"%s\" is no step for the %s; write 1 to %s, or use `every`".formatted(word, label, most));
        }
        return step;
    }

    private static int number(String word) {
        return word.matches("[0-9]{1,4}") ? Integer.parseInt(word) : -1;
    }
}
