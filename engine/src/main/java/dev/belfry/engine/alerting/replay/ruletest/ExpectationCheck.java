package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.alerting.replay.ReplayTimes;
import dev.belfry.engine.alerting.replay.ruletest.RuleTest.Probe;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.notifiers.text.Text;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares an expected status, value or grade with what was evaluated. */
final class ExpectationCheck {
    private static final int MOST_SHOWN = 10;

    private record Seen(String monitor, Key key, Verdict verdict) {
        @Override
        public String toString() {
            Evidence evidence = verdict.evidence().get();
            return words(verdict.status(), verdict.value(), evidence.grade())
                    + new RuleTest.About(monitor, key, verdict.severity(), evidence.message());
        }
    }

    private ExpectationCheck() {}

    /** Every result that the probe is about must be as expected, and there must be one. */
    static List<String> differences(Probe probe, Collection<Evaluation> evaluations, Instant start) {
        List<Seen> all = evaluations.stream().flatMap(ExpectationCheck::seen).toList();
        List<Seen> meant = all.stream()
                .filter(seen -> probe.about().isAbout(seen.monitor(), seen.key()))
                .toList();
        List<Seen> wrong = meant.stream().filter(seen -> !holds(probe, seen)).toList();
        if (!meant.isEmpty() && wrong.isEmpty()) {
            return List.of();
        }
        List<String> lines = new ArrayList<>();
        lines.add("line " + probe.place().line() + ": at " + ReplayTimes.relative(probe.at(), start)
                + (meant.isEmpty() ? " there is no such result" : ""));
        lines.add("  expected  " + words(probe.status(), probe.value(), probe.grade()) + probe.about());
        (meant.isEmpty() ? all : wrong).stream().limit(MOST_SHOWN).forEach(seen -> lines.add("  actual    " + seen));
        return lines;
    }

    /** Why nobody was told, as far as the last results show it. */
    static List<String> atTheEnd(Collection<Evaluation> evaluations) {
        return evaluations.stream()
                .flatMap(ExpectationCheck::seen)
                .limit(MOST_SHOWN)
                .map(seen -> "at the end  " + seen)
                .toList();
    }

    private static Stream<Seen> seen(Evaluation evaluation) {
        List<Verdict> verdicts = evaluation instanceof Evaluation.Failed failed
                ? List.of(new Verdict(Key.EMPTY, Verdict.Status.ERROR, null, null, () -> Evidence.of(failed.cause())))
                : ((Evaluation.Judged) evaluation).verdicts();
        MonitorId id = evaluation.monitor().id();
        return verdicts.stream()
                .map(verdict -> new Seen(id.name(), id.instance().with(verdict.key()), verdict));
    }

    private static boolean holds(Probe probe, Seen seen) {
        Verdict verdict = seen.verdict();
        Evidence evidence = verdict.evidence().get();
        return probe.about().matches(seen.monitor(), seen.key(), verdict.severity(), evidence.message())
                && (probe.status() == null || probe.status() == verdict.status())
                && (probe.grade() == null || probe.grade().equalsIgnoreCase(evidence.grade()))
                && (probe.value() == null || isSame(probe.value(), verdict.value()));
    }

    /** A value with decimals is compared to as many as were written. */
    private static boolean isSame(BigDecimal expected, @Nullable BigDecimal actual) {
        return actual != null
                && expected.compareTo(
                                expected.scale() > 0 ? actual.setScale(expected.scale(), RoundingMode.HALF_UP) : actual)
                        == 0;
    }

    private static String words(Verdict.@Nullable Status status, @Nullable BigDecimal value, @Nullable String grade) {
        return Stream.of(
                        Optional.ofNullable(status).map(Text::lowerCase),
                        Optional.ofNullable(value).map(it -> "value " + it.toPlainString()),
                        Optional.ofNullable(grade).map(it -> "grade " + it))
                .flatMap(Optional::stream)
                .collect(Collectors.joining(", "));
    }
}
