package dev.belfry.engine.querying.criteria.rhythm;

import static dev.belfry.engine.querying.criteria.rhythm.Cadence.day;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.time.Calendar;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RhythmTest {
    @ParameterizedTest
    @EnumSource
    void aHealthyTableIsNeverOverdueAndAStopIsNoticedSoon(Cadence cadence) {
        List<Instant> times = cadence.loads(1);
        assertThat(overdue(times, null).stream().filter(load -> load.isAfter(day(56))))
                .hasSizeLessThanOrEqualTo(cadence == Cadence.NIGHTLY_BUT_SKIPPING ? 2 : 0);
        Loads loads = loads(times);
        for (int stop = times.size() * 6 / 10; stop < times.size(); stop += 1 + times.size() / 47) {
            assertThat(due(loads, times.get(stop - 1), null).deadline())
                    .isBefore(times.get(stop).plus(cadence.noticedWithin));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            EVERY_FIVE_MINUTES | every few minutes
            HOURLY             | about every 1h
            OFFICE_HOURS       | about every 1h on weekdays from 08:00 to 19:00
            WEEKDAYS           | on weekdays by 0[67]:\\d\\d
            THREE_DAYS_A_WEEK  | on Tuesdays, Thursdays and Saturdays by 2[23]:..
            EVERY_36_HOURS     | about every 1d 12h
            FIRST_OF_THE_MONTH | on the 1st of the month by 0[45]:..
            LAST_OF_THE_MONTH  | on the last day of the month by 2[01]:..
            SECOND_TUESDAY     | on the 2nd Tuesday of the month by [01][09]:..
            AT_RANDOM          | about every \\d\\dm, and seldom pauses for over .*
            """)
    void theHabitIsToldInWords(Cadence cadence, String habit) {
        List<Instant> times = before(cadence.loads(2), day(205).plusSeconds(12 * 3600));
        assertThat(due(loads(times), times.get(times.size() - 1), null).habit().get())
                .matches("usually loads " + habit);
    }

    @ParameterizedTest
    @EnumSource(names = {"EVERY_FIVE_MINUTES", "HOURLY", "NIGHTLY", "WEEKDAYS", "AT_RANDOM"})
    void outagesInThePastDoNotExcuseTheNext(Cadence cadence) {
        List<Instant> times = cadence.loads(3);
        for (int first : List.of(98, 113, 123, 134)) {
            times = without(times, day(first), day(first + (first == 113 ? 4 : 1)));
        }
        assertThat(overdue(times, null).stream().filter(load -> load.isAfter(day(56))))
                .hasSize(4);
        List<Instant> healthy = before(cadence.loads(3), day(137));
        Instant last = healthy.get(healthy.size() - 1);
        assertThat(due(loads(times), last, null).deadline())
                .isBefore(due(loads(healthy), last, null).deadline().plus(Duration.ofHours(2)));
    }

    @ParameterizedTest
    @CsvSource({"2, 9, 3", "9, 2, 3", "4, 22, 5"})
    void aScheduleThatMovesPagesAFewTimesAndIsThenWatchedAtItsNewTime(int from, int to, int pages) {
        Random random = new Random(from);
        List<Instant> times = changed(
                Cadence.at(random, Cadence::isWeekday, 20, from), Cadence.at(random, Cadence::isWeekday, 20, to));
        assertThat(overdue(times, null)).hasSizeBetween(1, pages);
        int stop = before(times, day(128)).size();
        assertThat(due(loads(times), times.get(stop - 1), null).deadline())
                .isBefore(times.get(stop).plus(Duration.ofHours(6)));
    }

    @ParameterizedTest
    @CsvSource({"HOURLY, NIGHTLY, 4", "HOURLY, OFFICE_HOURS, 7", "NIGHTLY, WEEKLY, 3", "NIGHTLY, HOURLY, 0"})
    void anotherPaceIsAcceptedAfterAFewPages(Cadence old, Cadence now, int pages) {
        assertThat(overdue(changed(old.loads(4), now.loads(4)), null)).hasSizeLessThanOrEqualTo(pages);
    }

    @Test
    void aJobThatOftenSkipsANightIsNotOverdueAfterEightWeeksInWhichItSeldomDid() {
        Set<Integer> seldom = Set.of(70, 85, 99, 114, 125);
        Random random = new Random(11);
        List<Instant> nightly = Cadence.at(random, any -> true, 20, 3);
        List<Instant> times = IntStream.range(0, 130)
                .filter(night -> night < 65 ? random.nextInt(4) > 0 : !seldom.contains(night))
                .mapToObj(nightly::get)
                .toList();

        assertThat(overdue(times, null)).allMatch(load -> load.isBefore(day(56)));
    }

    @Test
    void aBackfillAndRunsByHandNeitherRaiseNorLowerWhatIsExpected() {
        List<Instant> nightly = Cadence.at(new Random(5), any -> true, 30, 3);
        List<Instant> times = Stream.of(
                        nightly.stream(),
                        IntStream.range(0, 700).mapToObj(i -> day(100).plusSeconds(180L * i)),
                        Stream.of(day(104).plusSeconds(50_000), day(109).plusSeconds(70_000)))
                .flatMap(some -> some)
                .sorted()
                .toList();
        assertThat(overdue(times, null)).isEmpty();
        assertThat(due(loads(times), nightly.get(110), null).deadline())
                .isBefore(nightly.get(111).plus(Duration.ofHours(6)));
    }

    @Test
    void aTableThatIsBeingRetiredMayLoadEverLessOften() {
        Random random = new Random(6);
        List<Instant> times = Cadence.AT_RANDOM.loads(6).stream()
                .filter(time -> random.nextDouble()
                        < Math.pow(
                                0.98, (double) Duration.between(day(100), time).toDays()))
                .toList();
        assertThat(overdue(times, null)).hasSizeLessThanOrEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"WEEKDAYS", "OFFICE_HOURS", "HOURLY"})
    void nothingIsDueOnAHolidayOfTheCalendar(Cadence cadence) {
        Set<LocalDate> holidays = Set.of(Cadence.FIRST_DAY.plusDays(84), Cadence.FIRST_DAY.plusDays(85));
        List<Instant> times = without(cadence.loads(7), day(84), day(86));
        assertThat(overdue(times, null)).hasSize(1);
        assertThat(overdue(times, new Calendar("open", EnumSet.allOf(DayOfWeek.class), holidays)))
                .isEmpty();
    }

    @Test
    void itTakesAWeekAndFiveLoads() {
        assertThat(learn(loads(Cadence.HOURLY.loads(8)), day(6), null)).isNull();
        assertThat(learn(loads(Cadence.HOURLY.loads(8)), day(7), null)).isNotNull();
        assertThat(learn(loads(Cadence.EVERY_36_HOURS.loads(8)), day(8), null)).isNotNull();
        assertThat(learn(loads(List.of(day(0), day(9), day(20), day(22))), day(30), null))
                .isNull();
        assertThat(learn(new Loads(), day(30), null)).isNull();
    }

    @Test
    void aHigherSensitivityIsDueSooner() {
        List<Instant> times = before(Cadence.NIGHTLY.loads(9), day(60));
        assertThat(Stream.of(Sensitivity.HIGH, Sensitivity.MEDIUM, Sensitivity.LOW)
                        .map(level -> Rhythm.learn(
                                        loads(times), day(60), new Rhythm.Settings(ZoneOffset.UTC, null, level))
                                .dueAfter(times.get(times.size() - 1))
                                .deadline()))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void loadsMayBeAddedInAnyOrder() {
        List<Instant> times = before(Cadence.AT_RANDOM.loads(10), day(60));
        List<Instant> shuffled = new ArrayList<>(times);
        Collections.shuffle(shuffled, new Random(10));
        assertThat(due(loads(shuffled), day(60), null).deadline())
                .isEqualTo(due(loads(times), day(60), null).deadline());
    }

    /** The loads whose successors came too late. The rhythm is learned again each day. */
    static List<Instant> overdue(List<Instant> times, Calendar calendar) {
        Loads loads = loads(times);
        List<Instant> overdue = new ArrayList<>();
        Rhythm rhythm = null;
        Instant learned = Instant.MIN;
        for (int i = 1; i < times.size(); i++) {
            Instant today = times.get(i).truncatedTo(ChronoUnit.DAYS);
            if (today.isAfter(learned)) {
                rhythm = learn(loads, today, calendar);
                learned = today;
            }
            Rhythm.Due due = rhythm == null ? null : rhythm.dueAfter(times.get(i - 1));
            if (due != null && times.get(i).isAfter(due.deadline())) {
                overdue.add(times.get(i - 1));
            }
        }
        return overdue;
    }

    static Rhythm.Due due(Loads loads, Instant last, Calendar calendar) {
        return learn(loads, last.plusSeconds(300), calendar).dueAfter(last);
    }

    static Loads loads(List<Instant> times) {
        Loads loads = new Loads();
        times.forEach(loads::add);
        return loads;
    }

    private static Rhythm learn(Loads loads, Instant until, Calendar calendar) {
        return Rhythm.learn(loads, until, new Rhythm.Settings(ZoneOffset.UTC, calendar, Sensitivity.MEDIUM));
    }

    private static List<Instant> changed(List<Instant> old, List<Instant> now) {
        return Stream.concat(before(old, day(100)).stream(), without(now, day(0), day(100)).stream())
                .toList();
    }

    private static List<Instant> before(List<Instant> times, Instant end) {
        return times.stream().filter(end::isAfter).toList();
    }

    private static List<Instant> without(List<Instant> times, Instant from, Instant until) {
        return times.stream()
                .filter(time -> time.isBefore(from) || !time.isBefore(until))
                .toList();
    }
}
