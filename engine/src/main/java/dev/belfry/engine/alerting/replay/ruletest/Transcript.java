package dev.belfry.engine.alerting.replay.ruletest;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Effects;
import dev.belfry.engine.alerting.replay.ReplayTimes;
import dev.belfry.engine.alerting.replay.ruletest.RuleTest.About;
import dev.belfry.engine.alerting.replay.ruletest.RuleTest.Told;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who was told what in a test, against who should have been. */
final class Transcript {
    private static final int MOST_LINES = 40;

    /** One alert's part in a message. Those of one message have the same number. */
    private record Sent(int message, Instant at, String event, String to, Alert alert, Notification notification) {
        boolean is(Told told) {
            return at.equals(told.at())
                    && event.equals(told.event())
                    && to.equals(told.to())
                    && told.about().matches(notification.monitor(), alert.fullKey(), alert.severity(), text());
        }

        private String text() {
            return Stream.concat(
                            Stream.of(notification.summary(), Objects.toString(notification.description(), "")),
                            notification.items().stream().map(Notification.Item::message))
                    .collect(Collectors.joining("\n"));
        }
    }

    private record Line(Instant at, String mark, String text) {}

    private final RuleTest test;
    private final List<Sent> sent = new ArrayList<>();
    private int messages;

    Transcript(RuleTest test) {
        this.test = test;
    }

    void add(Instant at, Effects effects) {
        for (Effects.Notice notice : effects.notices()) {
            int message = messages++;
            String event = Text.lowerCase(notice.notification().event());
            notice.alerts()
                    .forEach(alert -> sent.add(
                            new Sent(message, at, event, notice.to().toString(), alert, notice.notification())));
        }
        for (Effects.Attempt attempt : effects.attempts()) {
            sent.add(new Sent(
                    messages++, at, TestKeys.RUN.name(), attempt.action(), attempt.alert(), attempt.notification()));
        }
    }

    boolean isEmpty() {
        return sent.isEmpty();
    }

    /** Empty if they agree. Otherwise all messages from just before the first difference. */
    List<String> differences() {
        List<Sent> unexpected = new ArrayList<>(sent);
        List<Line> lines = new ArrayList<>();
        // The most specific expectations are matched first, so that a vague one does not take their message.
        for (Told told : test.told().stream()
                .sorted(Comparator.comparing(Transcript::width))
                .toList()) {
            Optional<Sent> found =
                    unexpected.stream().filter(each -> each.is(told)).findFirst();
            found.ifPresent(first -> unexpected.removeIf(
                    each -> each.equals(first) || (told.about().key() == null && each.message() == first.message())));
            String text = told.event() + " " + told.to() + told.about() + " (line "
                    + told.place().line() + ")";
            lines.add(new Line(told.at(), found.isPresent() ? "" : "missing", text));
        }
        unexpected.forEach(each -> lines.add(new Line(each.at(), "unexpected", describe(each))));
        lines.sort(Comparator.comparing(Line::at));
        int first =
                (int) lines.stream().takeWhile(line -> line.mark().isEmpty()).count();
        return first == lines.size() ? List.of() : shown(lines.subList(Math.max(0, first - 3), lines.size()));
    }

    private static long width(Told told) {
        About about = told.about();
        return Stream.of(about.monitor(), about.severity(), about.says())
                        .filter(Objects::isNull)
                        .count()
                - (about.key() == null ? 0 : 4L * about.key().names().size());
    }

    private static String describe(Sent each) {
        Alert alert = each.alert();
        return each.event() + " " + each.to()
                + new About(
                        null,
                        alert.fullKey(),
                        alert.severity(),
                        each.notification().summary());
    }

    private List<String> shown(List<Line> lines) {
        Stream<String> first = lines.stream()
                .limit(MOST_LINES)
                .map(line -> String.format(
                        Locale.ROOT,
                        "%-11s %-9s %s  %s",
                        line.mark().isEmpty() ? "as expected" : line.mark(),
                        ReplayTimes.relative(line.at(), test.from()),
                        line.at(),
                        line.text()));
        return Stream.concat(
                        first,
                        lines.size() > MOST_LINES
                                ? Stream.of("and " + (lines.size() - MOST_LINES) + " more")
                                : Stream.empty())
                .toList();
    }
}
