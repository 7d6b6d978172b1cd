package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.Statement;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.batch.JavaRows;
import dev.belfry.engine.querying.plan.policy.BrokenPromise;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.session.Session;
import dev.belfry.engine.querying.plan.session.SourceCache;
import dev.belfry.engine.querying.plan.session.TableFacts;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Which;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Answers needs from the sources. Make one and keep it, since it caches what it learns. Thread-safe. */
public final class Readings {
    /** The reads of one evaluation. */
    public interface Rounds {
        /** Answers or fails each request. A round holds at most one request for each monitor. */
        void answer(List<Request<?, ?>> round);
    }

    /** Where a monitor's SQL runs: on its source or, after a SHOW, in the embedded database. */
    private record Place(String source, boolean show) {}

    private final Sources sources;
    private final Readers readers;
    private final Statement.Runner runner;
    private final Map<Place, SourceCache> caches = new ConcurrentHashMap<>();

    public Readings(Sources sources, Readers readers, Statement.Runner runner) {
        this.sources = sources;
        this.readers = readers;
        this.runner = runner;
    }

    /** @param around wraps whatever sends the statements, for example to time them */
    public Rounds at(Instant at, UnaryOperator<Statement.Runner> around) {
        Statement.Runner sender = around.apply(runner);
        Map<Place, Session> sessions = new HashMap<>();
        return round -> {
            round.forEach(request -> sources.files()
                    .willRead(request.monitor(), at, request.need().span().start()));
            Lists.grouped(round, Readings::place)
                    .forEach((place, requests) -> answer(requests, session(place, at, sender, sessions)));
        };
    }

    /** The tables that are read in full for now. */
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
                        caches.computeIfAbsent(place, first -> new SourceCache()),
                        showSession));
    }

    private void answer(List<Request<?, ?>> requests, Session session) {
        List<TableFacts.Probe> probes = new ArrayList<>();
        requests.forEach(request -> addProbes(request.monitor(), probes));
        session.facts().learn(probes);
        Batch batch = new Batch(session, new JavaRows(readers.java()));
        for (Request<?, ?> request : requests) {
            try {
                readers.arrange(request, new MonitorTable(request.monitor(), session), batch);
            } catch (RuntimeException e) {
                request.fail(e);
            }
        }
        batch.run();
    }

    /** The types that readers will ask for, so that they can be learned in one statement. */
    private static void addProbes(Monitor monitor, List<TableFacts.Probe> probes) {
        Which which = monitor.which();
        if (which.time() != null && !monitor.what().readsCatalog()) {
            probes.add(new TableFacts.Probe(monitor, which.time()));
        }
        if (which.expect() != null) {
            which.by().forEach(key -> probes.add(new TableFacts.Probe(monitor, key.sql())));
        }
    }
}
