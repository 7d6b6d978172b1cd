package dev.belfry.engine.alerting.daemon;

import io.javalin.Javalin;
import io.javalin.http.Context;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The part of PagerDuty's REST API that Belfry reads, in the shapes of its published schema. */
final class StandInPagerDuty implements AutoCloseable {
    static final String TOKEN = "rest-token-0123";

    /** As the schema says, it has no incident_key, since it has alerts. */
    final class Incident {
        final String id = "Q" + incidents.size();
        /** Each alert's status, by its key. */
        final Map<String, String> alerts = new LinkedHashMap<>();

        private String status = "triggered";
        private Map<String, String> agent = SERVICE;
        private Instant changedAt = clock.instant();
        private String mergedInto;

        /** @param person null for a timeout or an integration */
        void set(String next, String person) {
            status = next;
            agent = person == null ? SERVICE : Map.of("id", "PUSER", "type", "user_reference", "summary", person);
            changedAt = clock.instant().truncatedTo(ChronoUnit.SECONDS);
            alerts.replaceAll((key, old) -> next.equals("resolved") ? next : old);
        }

        /** It keeps its keys, so that a search by key finds both incidents. */
        void mergeInto(Incident target, String person) {
            target.alerts.putAll(alerts);
            mergedInto = target.id;
            set("resolved", person);
        }

        private Map<String, Object> json() {
            long resolved = alerts.values().stream().filter("resolved"::equals).count();
            Map<String, Object> json = new LinkedHashMap<>();
            json.put("id", id);
            json.put("type", "incident");
            json.put("status", status);
            json.put("incident_key", null);
            json.put("service", SERVICE);
            json.put("last_status_change_at", changedAt.toString());
            json.put("last_status_change_by", agent);
            json.put(
                    "acknowledgements",
                    status.equals("acknowledged")
                            ? List.of(Map.of("at", changedAt.toString(), "acknowledger", agent))
                            : List.of());
            json.put(
                    "alert_counts",
                    new TreeMap<>(
                            Map.of("all", alerts.size(), "resolved", resolved, "triggered", alerts.size() - resolved)));
            json.put(
                    "resolve_reason",
                    mergedInto == null
                            ? null
                            : Map.of("type", "merge_resolve_reason", "incident", Map.of("id", mergedInto)));
            return json;
        }
    }

    private static final Map<String, String> SERVICE =
            Map.of("id", "PSERVICE", "type", "service_reference", "summary", "Data");

    final List<Instant> requests = new CopyOnWriteArrayList<>();
    /** The HTTP status of every answer, unless it is 200. */
    volatile int status = 200;

    private final List<Incident> incidents = new CopyOnWriteArrayList<>();
    private final InstantSource clock;
    private final Javalin server;

    StandInPagerDuty(InstantSource clock) {
        this.clock = clock;
        this.server = Javalin.create(javalin -> {
                    javalin.startup.showJavalinBanner = false;
                    javalin.startup.showOldJavalinVersionWarning = false;
                    javalin.routes.get(
                            "/incidents",
                            request -> answer(
                                    request,
                                    "incidents",
                                    incidents.stream()
                                            .filter(incident -> matches(incident, request))
                                            .map(Incident::json)
                                            .toList()));
                    javalin.routes.get(
                            "/incidents/{id}/alerts",
                            request -> answer(
                                    request,
                                    "alerts",
                                    incidents
                                            .get(Integer.parseInt(
                                                    request.pathParam("id").substring(1)))
                                            .alerts
                                            .entrySet()
                                            .stream()
                                            .map(alert -> Map.of(
                                                    "type",
                                                    "alert",
                                                    "alert_key",
                                                    alert.getKey(),
                                                    "status",
                                                    alert.getValue()))
                                            .toList()));
                })
                .start("127.0.0.1", 0);
    }

    String url() {
        return "http://127.0.0.1:" + server.port();
    }

    Incident open(String... keys) {
        var incident = new Incident();
        Stream.of(keys).forEach(key -> incident.alerts.put(key, "triggered"));
        incidents.add(incident);
        return incident;
    }

    private static boolean matches(Incident incident, Context request) {
        List<String> statuses = request.queryParams("statuses[]");
        String key = request.queryParam("incident_key");
        return (statuses.isEmpty() || statuses.contains(incident.status))
                && (key == null || incident.alerts.containsKey(key));
    }

    private void answer(Context request, String name, List<?> all) {
        requests.add(clock.instant());
        int refusal = ("Token token=" + TOKEN).equals(request.header("Authorization")) ? status : 401;
        int limit = Math.min(100, Integer.parseInt(Objects.requireNonNullElse(request.queryParam("limit"), "25")));
        int offset = Integer.parseInt(Objects.requireNonNullElse(request.queryParam("offset"), "0"));
        if (refusal != 200) {
            request.status(refusal)
                    .header("ratelimit-reset", "90")
                    .json(Map.of("error", Map.of("code", 2020, "message", "No")));
        } else {
            request.json(Map.of(
                    name,
                    all.stream().skip(offset).limit(limit).toList(),
                    "limit",
                    limit,
                    "offset",
                    offset,
                    "more",
                    offset + limit < all.size()));
        }
    }

    @Override
    public void close() {
        server.stop();
    }
}
