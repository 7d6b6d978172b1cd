package dev.belfry.engine.alerting.store.outbox;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.config.DestinationConfig.RateLimit;
import dev.belfry.rules.destinations.Settings;
import dev.belfry.rules.environment.Deferred;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Remembers destinations, so that an incident can be resolved where it was opened after belfry.yaml has changed. */
public final class Routes {
    // During a rolling deploy, other nodes still open incidents by the settings that this one has dropped.
    private static final Duration GRACE = Duration.ofDays(1);

    private Routes() {}

    /**
     * Stores the present destinations and forgets those that are owed nothing.
     *
     * @param present by route
     * @return the others by route, the most recently retired first
     */
    public static Map<String, DestinationConfig> register(
            StateDatabase database, Map<String, DestinationConfig> present, Instant now) {
        return database.write(handle -> {
            database.lock(handle, Outbox.LOCK);
            handle.execute("update routes set retired_at = ? where retired_at is null", now.toEpochMilli());
            present.forEach(
                    (route, config) -> handle.execute("""
                    insert into routes (route, destination, settings) values (?, ?, ?)
                    on conflict (route) do update set settings = excluded.settings, retired_at = null""", route, config.name(), StoredJson.write(Stored.of(config))));
            handle.execute("""
                    delete from routes where retired_at < ?
                    and not exists (select 1 from receipts where route = routes.route and closed_at is null)
                    and not exists (select 1 from outbox where finished_at is null and destination = routes.destination)""", now.minus(GRACE).toEpochMilli());
            Map<String, DestinationConfig> former = new LinkedHashMap<>();
            handle.createQuery(
                            "select route, settings from routes where retired_at is not null order by retired_at desc")
                    .map((row, context) -> Map.entry(row.getString(1), StoredJson.read(row.getString(2), Stored.class)))
                    .forEach(
                            route -> former.put(route.getKey(), route.getValue().config()));
            return former;
        });
    }

    record Stored(
            String name,
            DestinationConfig.Type type,
            @Nullable RateLimit rateLimit,
            String kind,
            JsonNode settings) {

        static Stored of(DestinationConfig config) {
            Settings settings = config.settings().get();
            return new Stored(
                    config.name(),
                    config.type(),
                    config.rateLimit(),
                    settings.getClass().getSimpleName(),
                    StoredJson.MAPPER.valueToTree(settings));
        }

        DestinationConfig config() {
            Class<? extends Settings> form = type.kind().settings().stream()
                    .filter(candidate -> candidate.getSimpleName().equals(kind))
                    .findAny()
                    .orElseThrow(() -> new StoreException("a newer Belfry stored the destination " + name));
            Settings read = StoredJson.MAPPER.convertValue(settings, form);
            return new DestinationConfig(name, type, rateLimit, List.of(), Deferred.of(read));
        }
    }
}
