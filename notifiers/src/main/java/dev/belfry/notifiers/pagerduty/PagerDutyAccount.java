package dev.belfry.notifiers.pagerduty;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.notifiers.pagerduty.IncidentStatus.State;
import dev.belfry.notifiers.pagerduty.RestApi.Postponed;
import dev.belfry.notifiers.pagerduty.RestApi.Priority;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Finds out what has become of Belfry's dedup keys in one PagerDuty account. It reads the present state and not a feed
 * of changes, so an answer that is lost in a crash is simply read again.
 *
 * <p>Each key's incident is looked up once. From then on, one list of the open incidents of their services tells about
 * a hundred keys a request. Only one thread may {@link #poll}; the other methods are for any thread.
 */
public final class PagerDutyAccount {
    private static final List<String> INCIDENTS = List.of("incidents");
    private static final Duration LONGEST_SEARCH_PAUSE = Duration.ofMinutes(10);

    /** Gets each status as soon as it is known, since a later request may fail. */
    public interface Listener {
        void heard(String dedupKey, IncidentStatus status);
    }

    /** A key without an incident: its event is not processed yet, or a rule in PagerDuty suppressed it. */
    private record Search(Instant first, Instant next) {}

    private final RestApi api;
    private final InstantSource clock;
    private final Map<String, String> incidentOfKey = new ConcurrentHashMap<>();
    private final Set<String> services = ConcurrentHashMap.newKeySet();
    private final Map<String, Search> searches = new HashMap<>();
    /** By incident, its counts of alerts when they were last read. */
    private final Map<String, String> alertsRead = new HashMap<>();

    public PagerDutyAccount(String token, String url, InstantSource clock) {
        this.api = new RestApi(token, url, clock);
        this.clock = clock;
    }

    /**
     * Reads as much as Belfry's share of the rate limit allows, the most useful first. The next poll goes on from there.
     *
     * @return whether PagerDuty answered any request
     */
    public boolean poll(Set<String> keys, Listener listener) throws CallFailed {
        incidentOfKey.keySet().retainAll(keys);
        searches.keySet().retainAll(keys);
        boolean answered = false;
        try {
            Map<String, JsonNode> open = new LinkedHashMap<>();
            if (!services.isEmpty() && !keys.isEmpty()) {
                listOpen(keys, Priority.POLL, listener, open);
                answered = true;
                alertsRead.keySet().retainAll(open.keySet());
                readAlerts(keys, open.values(), listener);
                followClosed(open.keySet(), listener);
            }
            for (String key : dueForSearch(keys)) {
                lookUp(key, Priority.BACKGROUND)
                        .ifPresent(incident -> listener.heard(key, IncidentStatus.of(incident)));
                answered = true;
                searchLater(key);
            }
            return answered;
        } catch (Postponed e) {
            return answered;
        }
    }

    /** Asks about these keys at once, with the requests that polls leave unused. */
    public void askBeforeEscalation(Set<String> keys, Listener listener) throws CallFailed {
        try {
            Set<String> unheard = new LinkedHashSet<>(keys);
            if (keys.size() > 1 + incidentOfKey.size() / 100 && !services.isEmpty()) {
                listOpen(
                        keys,
                        Priority.BEFORE_ESCALATION,
                        (key, status) -> {
                            unheard.remove(key);
                            listener.heard(key, status);
                        },
                        new HashMap<>());
            }
            for (String key : unheard) {
                lookUp(key, Priority.BEFORE_ESCALATION)
                        .ifPresent(incident -> listener.heard(key, IncidentStatus.of(incident)));
            }
        } catch (Postponed e) {
            // The escalation goes by what the last poll heard.
        }
    }

    /** False also when PagerDuty does not say within two seconds. */
    public boolean isResolved(String key) {
        try {
            return lookUp(key, Priority.BEFORE_UPDATE)
                    .filter(incident -> !isOpen(incident))
                    .isPresent();
        } catch (CallFailed | Postponed e) {
            return false;
        }
    }

    /** Whether the API takes the token. */
    public boolean answers() {
        try {
            lookUp("belfry-probe", Priority.BACKGROUND);
            return true;
        } catch (CallFailed | Postponed e) {
            return false;
        }
    }

    private void listOpen(Set<String> keys, Priority priority, Listener listener, Map<String, JsonNode> open)
            throws CallFailed, Postponed {
        Map<String, List<String>> keysOf = keysByIncident();
        Map<String, List<String>> filters = Map.of(
                "statuses[]", List.of("triggered", "acknowledged"),
                "service_ids[]", List.copyOf(services),
                "date_range", List.of("all"));
        api.list(INCIDENTS, filters, priority, incident -> {
            open.put(id(incident), incident);
            Set<String> own = new HashSet<>(keysOf.getOrDefault(id(incident), List.of()));
            String named = incident.path("incident_key").asText();
            if (keys.contains(named) && incidentOfKey.putIfAbsent(named, id(incident)) == null) {
                own.add(named);
            }
            own.stream().filter(keys::contains).forEach(key -> listener.heard(key, IncidentStatus.of(incident)));
        });
    }

    /** An acknowledged incident may hold keys that are not yet looked up, and one alert of several may be resolved. */
    private void readAlerts(Set<String> keys, Collection<JsonNode> open, Listener listener)
            throws CallFailed, Postponed {
        Set<String> ours = keysByIncident().keySet();
        for (JsonNode incident : open) {
            IncidentStatus status = IncidentStatus.of(incident);
            JsonNode counts = incident.path("alert_counts");
            boolean isOurs = ours.contains(id(incident));
            boolean mayHoldMore = status.person() != null
                    && incidentOfKey.size() < keys.size()
                    && (!isOurs || counts.path("all").asInt() > 1);
            boolean partlyResolved = isOurs && counts.path("resolved").asInt() > 0;
            if ((mayHoldMore || partlyResolved) && !counts.toString().equals(alertsRead.get(id(incident)))) {
                Map<String, Boolean> triggered = new HashMap<>();
                api.list(
                        List.of("incidents", id(incident), "alerts"),
                        Map.of(),
                        Priority.BEFORE_UPDATE,
                        alert -> triggered.merge(alert.path("alert_key").asText(), isOpen(alert), Boolean::logicalOr));
                triggered.keySet().retainAll(keys);
                triggered.forEach((key, isTriggered) -> {
                    incidentOfKey.put(key, id(incident));
                    listener.heard(
                            key, isTriggered ? status : new IncidentStatus(State.RESOLVED, null, clock.instant()));
                });
                alertsRead.put(id(incident), counts.toString());
            }
        }
    }

    /** An incident that has left the list was resolved, merged into another, or moved to another service. */
    private void followClosed(Set<String> open, Listener listener) throws CallFailed, Postponed {
        for (Map.Entry<String, List<String>> known : keysByIncident().entrySet()) {
            if (!open.contains(known.getKey())) {
                String first = known.getValue().get(0);
                Optional<JsonNode> found = lookUp(first, Priority.BEFORE_UPDATE);
                boolean same = found.filter(incident -> id(incident).equals(known.getKey()))
                        .isPresent();
                found.ifPresent(incident -> (same ? known.getValue() : List.of(first))
                        .forEach(key -> listener.heard(key, IncidentStatus.of(incident))));
                if (!same) {
                    incidentOfKey.values().removeIf(known.getKey()::equals);
                }
            }
        }
    }

    /** The key's open incident, or else its latest. An incident that was merged into another is ignored. */
    private Optional<JsonNode> lookUp(String key, Priority priority) throws CallFailed, Postponed {
        List<JsonNode> found = new ArrayList<>();
        api.list(INCIDENTS, Map.of("incident_key", List.of(key), "date_range", List.of("all")), priority, found::add);
        Optional<JsonNode> current = found.stream()
                .filter(incident ->
                        !incident.at("/resolve_reason/type").asText().equals("merge_resolve_reason"))
                .max(Comparator.comparing(PagerDutyAccount::isOpen)
                        .thenComparing(incident -> IncidentStatus.of(incident).at()));
        current.ifPresent(incident -> {
            incidentOfKey.put(key, id(incident));
            services.add(incident.at("/service/id").asText());
        });
        return current;
    }

    private List<String> dueForSearch(Set<String> keys) {
        Instant now = clock.instant();
        Function<String, Instant> next =
                key -> searches.getOrDefault(key, new Search(now, Instant.MIN)).next();
        return keys.stream()
                .filter(key ->
                        !incidentOfKey.containsKey(key) && !next.apply(key).isAfter(now))
                .sorted(Comparator.comparing(next))
                .toList();
    }

    /** The longer a key has had no incident, the less often it is looked for. */
    private void searchLater(String key) {
        Instant now = clock.instant();
        Instant first = searches.getOrDefault(key, new Search(now, now)).first();
        Duration pause = Collections.min(List.of(Duration.between(first, now).dividedBy(4), LONGEST_SEARCH_PAUSE));
        searches.put(key, new Search(first, now.plus(pause)));
    }

    private Map<String, List<String>> keysByIncident() {
        Map<String, List<String>> keys = new HashMap<>();
        incidentOfKey.forEach((key, id) ->
                keys.computeIfAbsent(id, unused -> new ArrayList<>()).add(key));
        return keys;
    }

    private static boolean isOpen(JsonNode incidentOrAlert) {
        return !incidentOrAlert.path("status").asText().equals("resolved");
    }

    private static String id(JsonNode incident) {
        return incident.path("id").asText();
    }
}
