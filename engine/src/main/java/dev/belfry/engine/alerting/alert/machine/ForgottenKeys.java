package dev.belfry.engine.alerting.alert.machine;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.state.StoredMemory;
import dev.belfry.engine.alerting.alert.step.OpenDrafts;
import dev.belfry.engine.alerting.alert.step.StepContext;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Closes the alerts of keys that someone has retired, and keeps them closed until such a key has rows again. */
record ForgottenKeys(StepContext context, OpenDrafts drafts) {

    /** @return those of the alerts that it closed */
    List<Alert> forget(List<Alert> alerts, String by) {
        List<Alert> forgotten = new ArrayList<>();
        Lists.grouped(alerts, Alert::monitor).forEach((id, own) -> {
            Monitor monitor = context.monitor(id);
            StoredMemory memory = context.memory(id);
            if (monitor != null && memory != null && monitor.remembersKeys()) {
                Map<Key, Instant> keys = new LinkedHashMap<>(Objects.requireNonNullElse(memory.forgotten(), Map.of()));
                for (Alert alert : own) {
                    keys.put(alert.key(), context.now());
                    drafts.of(id.name()).close(alert, context.now(), "forgotten by " + by + "; it has not recovered");
                }
                context.alertState().memories().put(id, memory.withForgotten(keys));
                forgotten.addAll(own);
            }
        });
        return forgotten;
    }

    /** The evaluation without the verdicts on forgotten keys, which old rows may still bring about. */
    Evaluation.Judged without(Evaluation.Judged judged) {
        StoredMemory memory = context.memory(judged.monitor().id());
        Map<Key, Instant> before = memory == null ? null : memory.forgotten();
        if (memory == null || before == null) {
            return judged;
        }
        Map<Key, Instant> still = new LinkedHashMap<>();
        List<Verdict> verdicts = new ArrayList<>();
        for (Verdict verdict : judged.verdicts()) {
            Instant at = before.get(verdict.key());
            if (at == null || isBack(verdict, judged.memory(), at)) {
                verdicts.add(verdict);
            } else {
                still.put(verdict.key(), at);
            }
        }
        context.alertState().memories().put(judged.monitor().id(), memory.withForgotten(still));
        return new Evaluation.Judged(judged.monitor(), judged.at(), verdicts, judged.unlisted(), judged.memory());
    }

    private static boolean isBack(Verdict verdict, Memory memory, Instant forgottenAt) {
        return verdict.status() == Verdict.Status.OK
                || Stream.of(
                                memory.keys().get(verdict.key()),
                                verdict.evidence().get().newest())
                        .anyMatch(time -> time != null && time.isAfter(forgottenAt));
    }
}
