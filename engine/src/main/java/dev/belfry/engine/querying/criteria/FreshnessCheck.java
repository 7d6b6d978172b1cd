package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.criteria.Freshness;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Limits;
import dev.belfry.rules.time.Calendar;
import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * {@code freshness}: the age of each key's newest row. The span of the longest limit decides every status. Older rows
 * are read only to find keys that have gone silent, and to say for how long.
 */
public final class FreshnessCheck {
    private final Limits<Duration> maxAge;
    private final EvaluationContext context;
    private final Duration lag;
    private final Instant recent;
    private final Instant horizon;
    private final boolean discovers;

    private FreshnessCheck(Freshness freshness, EvaluationContext context) {
        this.maxAge = freshness.maxAge();
        this.context = context;
        this.lag = context.which().lag();
        this.discovers = context.which().discoversKeys();
        Duration longest = Collections.max(maxAge.bySeverity().values()).plus(lag);
        Calendar calendar = context.monitor().calendar();
        this.recent = calendar == null
                ? context.at().minus(longest)
                : calendar.before(context.at(), longest, context.monitor().timezone());
        this.horizon = recent.minus(context.which().forgetAfter());
    }

    public static Inquiry<List<Evaluation>> inquire(Freshness freshness, EvaluationContext context) {
        return new FreshnessCheck(freshness, context).inquire();
    }

    private Inquiry<List<Evaluation>> inquire() {
        return Inquiry.ask(new Need.Newest(context.monitor(), context.visibleFrom(recent)))
                .then(fresh -> SilentKeys.find(context, recent, fresh.keySet(), key -> !fresh.containsKey(key), true)
                        .then(silent -> judge(fresh, silent)));
    }

    private Inquiry<List<Evaluation>> judge(Map<Key, Instant> fresh, SilentKeys silent) {
        List<Verdict> verdicts = new ArrayList<>(silent.keys().size());
        for (Key key : silent.keys()) {
            Instant time = fresh.getOrDefault(key, silent.lastSeen().get(key));
            if (!isForgotten(key, time)) {
                verdicts.add(verdict(key, time, silent));
            }
        }
        return silent.judged(context, verdicts.isEmpty() ? List.of(verdict(Key.EMPTY, null, silent)) : verdicts);
    }

    private boolean isForgotten(Key key, @Nullable Instant newest) {
        return discovers
                && newest != null
                && newest.isBefore(horizon)
                && !context.memory().held().contains(key)
                && !context.memory().doubted().containsKey(key);
    }

    private Verdict verdict(Key key, @Nullable Instant newest, SilentKeys silent) {
        Duration age = newest == null ? null : age(newest);
        Optional<Limits.Passed<Duration>> passed =
                maxAge.worst(limit -> age == null || age.compareTo(limit.plus(lag)) > 0);
        return new Verdict(
                key,
                passed.isPresent() ? Verdict.Status.BREACH : Verdict.Status.OK,
                passed.map(Limits.Passed::severity).orElse(null),
                age == null ? null : seconds(age),
                () -> evidence(key, newest, passed.map(Limits.Passed::limit).orElseGet(this::strictest), silent));
    }

    /** The limit does not run on days outside the calendar. */
    private Duration age(Instant newest) {
        Calendar calendar = context.monitor().calendar();
        if (newest.isAfter(context.at())) {
            return Duration.ZERO;
        }
        return calendar == null
                ? Duration.between(newest, context.at())
                : calendar.timeBetween(newest, context.at(), context.monitor().timezone());
    }

    private Evidence evidence(Key key, @Nullable Instant newest, Duration limit, SilentKeys silent) {
        String allowed = Durations.format(limit) + (lag.isZero() ? "" : " plus " + Durations.format(lag) + " of lag");
        Evidence.Band band =
                new Evidence.Band(null, seconds(strictest().plus(lag)).doubleValue());
        if (newest == null) {
            return new Evidence(
                    silent.absence(key, absence(key), context.monitor().timezone()) + "; the limit is " + allowed,
                    "no rows",
                    allowed,
                    band,
                    null,
                    null,
                    List.of());
        }
        String age = Durations.format(age(newest));
        boolean spansDaysOff = age(newest).compareTo(Duration.between(newest, context.at())) < 0;
        String message = "the newest row is %s old%s (%s); the limit is %s"
                .formatted(
                        age,
                        spansDaysOff ? " without its days off" : "",
                        Words.time(newest, context.monitor().timezone()),
                        allowed);
        return new Evidence(message, age, allowed, band, null, null, List.of());
    }

    private String absence(Key key) {
        if (!key.isEmpty() || context.which().by().isEmpty()) {
            return "there is no row at all";
        }
        return discovers
                ? "no key has had a row for over " + Durations.format(Duration.between(horizon, context.at()))
                : "the `expect` query gives no key to watch";
    }

    private Duration strictest() {
        return Collections.min(maxAge.bySeverity().values());
    }

    private static BigDecimal seconds(Duration age) {
        BigDecimal whole = BigDecimal.valueOf(age.toSeconds());
        return age.toNanosPart() == 0
                ? whole
                : whole.add(BigDecimal.valueOf(age.toNanosPart(), 9)).stripTrailingZeros();
    }
}
