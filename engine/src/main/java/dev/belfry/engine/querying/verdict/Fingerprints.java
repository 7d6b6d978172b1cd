package dev.belfry.engine.querying.verdict;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.belfry.rules.model.Criterion;

/** Numbers that stand for parts of a rule, and are the same in every process, so that they can be stored. */
public final class Fingerprints {
    /** By identity, since each evaluation asks. */
    private static final LoadingCache<Criterion, Integer> CRITERIA = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .build(what -> what.toString().hashCode());

    private Fingerprints() {}

    public static int of(Criterion what) {
        return CRITERIA.get(what);
    }
}
