package dev.belfry.engine.alerting.alert.machine;

import dev.belfry.engine.alerting.alert.state.StoredMemory;
import dev.belfry.engine.alerting.alert.step.OpenDrafts;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Takes evaluations in: their verdicts move the alerts, and their failures raise Belfry's own. */
record EvaluationRecorder(StepContext context, OpenDrafts drafts) {
    /**
     * The evaluations that are news, in rounds that have at most one for each monitor. A monitor that caught up on
     * skipped periods has several, and its last is in the last round with everyone else's.
     */
    List<List<Evaluation>> rounds(List<Evaluation> evaluations) {
        var runs = new RunRecorder(context);
        List<List<Evaluation>> rounds = new ArrayList<>();
        Lists.grouped(evaluations, evaluation -> evaluation.monitor().id()).forEach((id, own) -> {
            if (context.monitor(id) != null && !runs.isRepeat(own.get(own.size() - 1))) {
                while (rounds.size() < own.size()) {
                    rounds.add(0, new ArrayList<>());
                }
                for (int i = 0; i < own.size(); i++) {
                    rounds.get(rounds.size() - own.size() + i).add(own.get(i));
                }
            }
        });
        return rounds;
    }

    void record(String source, List<Evaluation> round) {
        var runs = new RunRecorder(context);
        Set<RunRecorder.Change> changes = EnumSet.noneOf(RunRecorder.Change.class);
        for (Evaluation evaluation : round) {
            Monitor monitor = evaluation.monitor();
            drafts.markEvaluated(monitor.name());
            if (evaluation instanceof Evaluation.Judged judged) {
                observe(new ForgottenKeys(context, drafts).without(judged));
            } else if (drafts.isOpen(monitor.name())) {
                drafts.transitions(monitor.id(), evaluation.at()).observeNothing();
            }
            changes.add(runs.record(evaluation));
        }
        var ownAlerts = new OwnAlerts(context, drafts);
        Instant at = round.get(0).at();
        ownAlerts.reportSource(source, changes, runs, at);
        if (!changes.equals(Set.of(RunRecorder.Change.NONE))) {
            ownAlerts.reportBroken(source, at);
        }
    }

    private void observe(Evaluation.Judged judged) {
        Monitor monitor = judged.monitor();
        if (drafts.isOpen(monitor.name()) || judged.verdicts().stream().anyMatch(one -> one.severity() != null)) {
            drafts.of(monitor.name()).markJudged(monitor.id());
            drafts.transitions(monitor.id(), judged.at()).observe(withNoDataApplied(judged), unlisted(judged));
        }
    }

    /** After an edit, a key without a verdict has not recovered: the monitor has stopped looking at it. */
    private String unlisted(Evaluation.Judged judged) {
        StoredMemory before = context.memory(judged.monitor().id());
        return before == null || before.isFor(judged.monitor())
                ? judged.unlisted()
                : "the monitor was edited, and no longer finds this";
    }

    private static List<Verdict> withNoDataApplied(Evaluation.Judged judged) {
        return judged.monitor().noData() != Monitor.NoData.OK
                ? judged.verdicts()
                : judged.verdicts().stream()
                        .map(verdict -> verdict.status() != Verdict.Status.NO_DATA
                                ? verdict
                                : new Verdict(verdict.key(), Verdict.Status.OK, null, null, verdict.evidence()))
                        .toList();
    }
}
