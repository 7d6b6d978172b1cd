package dev.belfry.engine.alerting.daemon.chart;

import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.rules.criteria.Baseline;
import dev.belfry.rules.criteria.Equals;
import dev.belfry.rules.criteria.Slo;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Which;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Digests of the parts of a rule that give its stored results their meaning. A new limit on a measure leaves its values
 * as true as they were, and so is no part of that. They are stored, so a change to the method hides every chart's past.
 */
final class Definitions {
    private record Known(Monitor monitor, String digest) {}

    private final Map<MonitorId, Known> known = new ConcurrentHashMap<>();

    @SuppressWarnings("ReferenceEquality") // Comparing whole monitors would take as long as the digest.
    String of(Monitor monitor) {
        return known.compute(
                        monitor.id(),
                        (id, last) ->
                                last != null && last.monitor() == monitor ? last : new Known(monitor, digest(monitor)))
                .digest();
    }

    /** Lets go of monitors that were removed. */
    void clear() {
        known.clear();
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
                particulars(what)));
        return Long.toHexString(
                UUID.nameUUIDFromBytes(parts.getBytes(StandardCharsets.UTF_8)).getMostSignificantBits());
    }

    /** What decides a stored grade or verdict, or is the other half of a value. */
    private static List<Object> particulars(Criterion what) {
        if (what instanceof Slo slo) {
            return List.of(slo.freshness(), slo.objective().stripTrailingZeros());
        } else if (what instanceof Baseline baseline) {
            return List.of(baseline.span(), baseline.bands(), new TreeSet<>(baseline.alertOn()));
        } else if (what instanceof Equals equals) {
            Equals.Side other = equals.other();
            return List.of(
                    other.source(),
                    other.which().from().sql(),
                    String.valueOf(other.which().where()),
                    other.measure());
        }
        return List.of();
    }
}
