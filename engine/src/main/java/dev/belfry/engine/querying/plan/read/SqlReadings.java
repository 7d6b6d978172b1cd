package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.plan.Readings;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.batch.SourceCache;
import dev.belfry.engine.querying.plan.session.Session;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.session.TableFacts;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Which;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Readings from the sources themselves. Make one and keep it, since it learns. Thread-safe. */
public final class SqlReadings implements Readings {

    /** Where a monitor's SQL runs: on its source or, after a SHOW, in the embedded database. */
    private record Place(String source, boolean show) {}

    private final Sources sources;
    private final Readers readers;
    private final Statement.Runner runner;
    private final Map<Place, SourceCache> caches = new ConcurrentHashMap<>();

    public SqlReadings(Sources sources, Readers readers, Statement.Runner runner) {
        this.sources = sources;
        this.readers = readers;
        this.runner = runner;
    }

    @Override
    public Visit at(Instant at, UnaryOperator<Statement.Runner> around) {
        Statement.Runner sender = around.apply(runner);
        Map<Place, Session> sessions = new HashMap<>();
        return round -> {
            round.forEach(request -> sources.files()
                    .willRead(request.monitor(), at, request.need().span().start()));
            Lists.grouped(round, SqlReadings::place)
                    .forEach((place, requests) -> answer(requests, session(place, at, sender, sessions), cache(place)));
        };
    }

    @Override
    public List<BrokenPromise> brokenPromises(Instant now) {
        return readers.policies().brokenPromises(now);
    }

    private static Place place(Request<?, ?> request) {
        return new Place(request.monitor().source(), request.monitor().which().from() instanceof Which.Show);
    }

    private Session session(Place place, Instant at, Statement.Runner sender, Map<Place, Session> sessions) {
        Session showSession = place.show() ? session(new Place(place.source(), false), at, sender, sessions) : null;
        return sessions.computeIfAbsent(
                place,
                unused -> new Session(
                        place.show() ? sources.scratch() : sources.get(place.source()),
                        sender,
                        at,
                        cache(place).tables(),
                        cache(place).badRows(),
                        showSession));
    }

    private SourceCache cache(Place place) {
        return caches.computeIfAbsent(place, first -> new SourceCache());
    }

    private void answer(List<Request<?, ?>> requests, Session session, SourceCache cache) {
        session.facts()
                .learn(requests.stream()
                        .flatMap(request -> probes(request.monitor()))
                        .toList());
        Batch batch = new Batch(session, cache, readers.java());
        for (Request<?, ?> request : requests) {
            try {
                readers.arrange(request, new Table(request.monitor(), session), batch);
            } catch (RuntimeException e) {
                request.fail(e);
            }
        }
        batch.run();
    }

    /** The types that readers will ask for, so that they can be learned together. */
    private static Stream<TableFacts.Probe> probes(Monitor monitor) {
        if (monitor.what().readsCatalog()) {
            return Stream.empty();
        }
        Which which = monitor.which();
        Stream<String> keys =
                which.expect() == null ? Stream.empty() : which.by().stream().map(Named::sql);
        return Stream.concat(Stream.ofNullable(which.time()), keys).map(sql -> new TableFacts.Probe(monitor, sql));
    }
}
