package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.rules.java.JavaPredicates;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The reader for each kind of need. */
public final class Readers {
    private final Map<Class<?>, Reader<?, ?>> byNeed = new HashMap<>();

    /** Those for the needs that {@link Need} itself declares. */
    public static Readers standard(JavaPredicates java) {
        Predicates predicates = new Predicates(java);
        NewestRows newest = new NewestRows();
        return new Readers()
                .add(Need.Newest.class, newest::newest)
                .add(Need.LastSeen.class, newest::lastSeen)
                .add(Need.Aggregate.class, Aggregates::byKey)
                .add(Need.OverNoRows.class, Aggregates::overNoRows)
                .add(Need.Matches.class, predicates::matches)
                .add(Need.Expected.class, ExpectedKeys::read)
                .add(Need.Samples.class, new Samples(predicates)::read);
    }

    public <N extends Need<R>, R> Readers add(Class<N> need, Reader<N, R> reader) {
        byNeed.put(need, reader);
        return this;
    }

    @SuppressWarnings("unchecked") // add() pairs each class with a reader of that class
    <N extends Need<R>, R> void arrange(Request<N, R> request, Table table, Batch batch) {
        Class<?> need = request.need().getClass();
        ((Reader<N, R>) Objects.requireNonNull(byNeed.get(need), need::getName)).arrange(request, table, batch);
    }
}
