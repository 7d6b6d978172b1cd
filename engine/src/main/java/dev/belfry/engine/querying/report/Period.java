package dev.belfry.engine.querying.report;

import dev.belfry.rules.model.Report;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/**
 * The time that a report covers, without its end.
 *
 * @param applies false for rows without a time, which are all listed
 */
record Period(Instant start, Instant end, ZoneId zone, boolean applies) {

    /** Rows reach back from the run. Cost and SLO are daily figures, so a window of whole days takes days that have ended. */
    static Period of(Report report, Instant at) {
        Duration window = report.window();
        ZoneId zone = report.timezone();
        if (report.content() instanceof Report.RowList rows) {
            Instant end = at.minus(rows.which().lag());
            return new Period(end.minus(window), end, zone, rows.which().time() != null);
        }
        if (!window.equals(Duration.ofDays(window.toDays()))) {
            return new Period(at.minus(window), at, zone, true);
        }
        LocalDate today = LocalDate.ofInstant(at, zone);
        return new Period(
                today.minusDays(window.toDays()).atStartOfDay(zone).toInstant(),
                today.atStartOfDay(zone).toInstant(),
                zone,
                true);
    }

    LocalDate firstDay() {
        return LocalDate.ofInstant(start, zone);
    }

    LocalDate lastDay() {
        return LocalDate.ofInstant(end.minusNanos(1), zone);
    }
}
