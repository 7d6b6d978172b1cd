package dev.belfry.engine.querying.criteria;

import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds the rows of {@code show} to the verdicts that alert. */
public final class SampleRows {
    private static final int MAX_KEYS = 100;

    private SampleRows() {}

    public static Inquiry<List<Verdict>> attach(Monitor monitor, Span span, List<Verdict> verdicts) {
        if (monitor.wording().show().isEmpty()) {
            return Inquiry.done(verdicts);
        }
        List<Key> keys = verdicts.stream()
                .filter(verdict -> verdict.status() == Verdict.Status.BREACH && verdict.value() != null)
                .limit(MAX_KEYS)
                .map(Verdict::key)
                .toList();
        if (keys.isEmpty()) {
            return Inquiry.done(verdicts);
        }
        return Inquiry.ask(new Need.Samples(monitor, span, keys))
                .map(tables -> verdicts.stream()
                        .map(verdict -> with(verdict, tables.get(verdict.key())))
                        .toList());
    }

    private static Verdict with(Verdict verdict, Evidence.@Nullable Table table) {
        if (table == null) {
            return verdict;
        }
        return verdict.amending(bare -> {
            List<Evidence.Table> tables =
                    Stream.concat(bare.tables().stream(), Stream.of(table)).toList();
            return new Evidence(
                    bare.message(), bare.value(), bare.limit(), bare.band(), bare.grade(), bare.newest(), tables);
        });
    }
}
