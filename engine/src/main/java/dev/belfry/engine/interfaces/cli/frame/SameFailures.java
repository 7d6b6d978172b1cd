package dev.belfry.engine.interfaces.cli.frame;

import dev.belfry.engine.querying.evaluate.Instances.Unevaluated;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.MonitorId;
import java.util.List;
import java.util.function.Function;

/** Instances of one monitor that fail for the same cause, so that a mistake in a {@code for_each} is printed once. */
public record SameFailures<T>(T first, int count) {

    public static <T> List<SameFailures<T>> among(
            List<T> failures, Function<T, MonitorId> id, Function<T, String> cause) {
        return Lists.grouped(
                        failures,
                        failure -> List.of(
                                id.apply(failure).name(), id.apply(failure).source(), cause.apply(failure)))
                .values()
                .stream()
                .map(group -> new SameFailures<>(group.get(0), group.size()))
                .toList();
    }

    public static List<Unevaluated> once(List<Unevaluated> faults) {
        return among(faults, Unevaluated::id, Unevaluated::cause).stream()
                .map(alike -> {
                    Unevaluated first = alike.first();
                    return new Unevaluated(
                            first.id(), first.origin(), first.sourceDown(), first.cause() + alike.remark());
                })
                .toList();
    }

    /** The words to print after the cause. */
    public String remark() {
        return count == 1 ? "" : " (the same for " + Words.count(count - 1, "more instance") + ")";
    }
}
