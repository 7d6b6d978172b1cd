package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.engine.support.Caches;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Which;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;

/**
 * Digests of the parts of a rule that give its stored results their meaning. A new limit on a measure leaves its values
 * true, and so is not one of those parts. Digests are stored, so a change to this method hides every chart's past.
 */
final class Definitions {
    private static final Map<Monitor, String> DIGESTS = Caches.whileKeyLives();

    private Definitions() {}

    static String of(Monitor monitor) {
        return DIGESTS.computeIfAbsent(monitor, Definitions::digest);
    }

    private static String digest(Monitor monitor) {
        Which which = monitor.which();
        Criterion what = monitor.what();
        String parts = StoredJson.write(Arrays.asList(
                monitor.source(),
                monitor.id().instance(),
                which.from().sql(),
                which.time(),
                which.zone(),
                which.where(),
                which.by(),
                what.getClass().getSimpleName(),
                what.measure(),
                what.condition(),
                what.code(),
                what.window(),
                what.latest(),
                what.per(),
                Backfill.suits(monitor) ? monitor.timezone() : null,
                what.meaning()));
        return Long.toHexString(
                UUID.nameUUIDFromBytes(parts.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits());
    }
}
