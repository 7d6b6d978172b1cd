package dev.belfry.engine.alerting.store.outbox;

import dev.belfry.engine.alerting.alert.Alert;
import dev.belfry.engine.alerting.alert.Deliveries;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.support.Lists;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads from the outbox whether pages have arrived. It remembers what it has read, so make one for each use. */
public final class PageFates {
    /** @param page whether it is a trigger, and not an update */
    private record Row(String incident, boolean page, Deliveries.Fate fate, long createdAt) {}

    private final StateDatabase database;
    private final Map<String, List<Row>> byIncident = new HashMap<>();
    private final Map<String, Deliveries.Progress> progress = new HashMap<>();

    public PageFates(StateDatabase database) {
        this.database = database;
    }

    /** Reads ahead, which takes far fewer statements than asking for each. */
    public void load(Collection<Incident> incidents) {
        List<String> ids = incidents.stream()
                .map(Incident::id)
                .filter(id -> byIncident.putIfAbsent(id, new ArrayList<>(1)) == null)
                .toList();
        for (List<String> some : Lists.chunks(ids, Bulk.ROWS_AT_ONCE)) {
            database.read(handle -> handle.createQuery("""
                            select incident, event, status, error, created_at from outbox
                            where incident in (<ids>) and (event = 'TRIGGER' or (event = 'UPDATE' and finished_at is null))
                            order by id""")
                            .bindList("ids", some)
                            .map((row, context) -> row(row))
                            .list())
                    .forEach(row -> Objects.requireNonNull(byIncident.get(row.incident()))
                            .add(row));
        }
    }

    /** Empty if the outbox has no page of the incident: it is yet to be queued, or was dismissed long ago. */
    public Optional<Deliveries.Fate> of(Incident incident, Alert alert) {
        if (!byIncident.containsKey(incident.id())) {
            load(List.of(incident));
        }
        List<Row> rows = Objects.requireNonNull(byIncident.get(incident.id()));
        Optional<Deliveries.Fate> page =
                rows.stream().filter(Row::page).reduce((older, newer) -> newer).map(Row::fate);
        Instant sentAt = alert.page().sentAt();
        if (!incident.shared() || sentAt == null || !page.equals(Optional.of(Deliveries.Fate.DELIVERED))) {
            return page;
        }
        // A key joins a shared incident by an update.
        return rows.stream()
                .filter(row -> !row.page() && row.createdAt() <= sentAt.toEpochMilli())
                .map(Row::fate)
                .findFirst()
                .or(() -> page);
    }

    public Deliveries.Progress progressOf(Incident incident) {
        return progress.computeIfAbsent(incident.id(), this::readProgress);
    }

    private Deliveries.Progress readProgress(String incident) {
        List<Row> rows = database.read(handle -> handle.createQuery("""
                        select incident, event, status, error, created_at from outbox
                        where incident = :id and event in ('TRIGGER', 'UPDATE', 'REMINDER') and id >= coalesce((
                            select max(id) from outbox
                            where incident = :id and event in ('TRIGGER', 'UPDATE', 'REMINDER') and status = 'DELIVERED'), 0)
                        order by id""")
                .bind("id", incident)
                .map((row, context) -> row(row))
                .list());
        boolean anyArrived = !rows.isEmpty() && rows.get(0).fate() == Deliveries.Fate.DELIVERED;
        List<Row> rest = rows.subList(anyArrived ? 1 : 0, rows.size());
        return new Deliveries.Progress(
                anyArrived ? Instant.ofEpochMilli(rows.get(0).createdAt()) : Instant.MIN,
                rest.stream().map(Row::fate).max(Comparator.naturalOrder()).orElse(Deliveries.Fate.DELIVERED),
                rest.isEmpty() ? Instant.MAX : Instant.ofEpochMilli(rest.get(0).createdAt()));
    }

    private static Row row(ResultSet row) throws SQLException {
        return new Row(
                row.getString(1),
                row.getString(2).equals("TRIGGER"),
                fate(Delivery.Status.valueOf(row.getString(3)), row.getString(4)),
                row.getLong(5));
    }

    private static Deliveries.Fate fate(Delivery.Status status, @Nullable String error) {
        return switch (status) {
            case DELIVERED -> Deliveries.Fate.DELIVERED;
            case WAITING, READY -> error == null ? Deliveries.Fate.QUEUED : Deliveries.Fate.FAILING;
            case FAILED, SKIPPED -> Deliveries.Fate.REJECTED;
        };
    }
}
