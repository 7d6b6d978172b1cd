package dev.belfry.engine.querying.source.files.format;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Syslog's {@code Mar  1 14:05:00}. Its year is the last one in which it was past when its file was last written. */
final class YearlessTime {
    static final String SHAPE = "[A-Z][a-z]{2} {1,2}\\d\\d? \\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?";

    private static final List<String> MONTHS =
            List.of("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec");

    /** For zones east of UTC, and for senders whose clock is ahead. */
    private static final Duration LEEWAY = Duration.ofDays(7);

    private final Matcher shape = Pattern.compile(SHAPE).matcher("");
    private final LocalDate latest;
    private String lastDay = "none";
    private String lastDate = "";

    YearlessTime(Instant written) {
        this.latest = LocalDate.ofInstant(written.plus(LEEWAY), ZoneOffset.UTC);
    }

    /** In ISO form. Any other text is given back as it is. */
    String withYear(String text) {
        if (!text.startsWith(" ", 3) || !shape.reset(text).matches()) {
            return text;
        }
        int clock = text.lastIndexOf(' ');
        if (!text.startsWith(lastDay)) {
            try {
                MonthDay day = MonthDay.of(
                        MONTHS.indexOf(text.substring(0, 3)) + 1,
                        Integer.parseInt(text.substring(4, clock).strip()));
                int year = latest.getYear();
                while (!day.isValidYear(year) || day.atYear(year).isAfter(latest)) {
                    year--;
                }
                lastDate = day.atYear(year).toString();
                lastDay = text.substring(0, clock + 1);
            } catch (DateTimeException noSuchDay) {
                return text;
            }
        }
        return lastDate.concat(text.substring(clock));
    }
}
