package dev.belfry.engine.querying.plan.scan;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One literal for each lifted column. */
public record Tuple(List<String> literals) {
    public static final Tuple EMPTY = new Tuple(List.of());

    private static final int SPREAD = 0x9E3779B9;

    /** A list's own hash is the same for many lists of short, similar names, such as t12, j3 and t11, j4. */
    static int hash(int seed, List<? extends @Nullable String> texts) {
        int hash = seed;
        for (int i = 0; i < texts.size(); i++) {
            hash = (hash + Objects.hashCode(texts.get(i))) * SPREAD;
        }
        return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tuple tuple && literals.equals(tuple.literals);
    }

    @Override
    public int hashCode() {
        return hash(0, literals);
    }
}
