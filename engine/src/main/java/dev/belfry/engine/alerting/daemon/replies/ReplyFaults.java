package dev.belfry.engine.alerting.daemon.replies;

import dev.belfry.engine.alerting.alert.Fault;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.rules.model.Key;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the operators, once, that a destination's acknowledgements cannot be heard. It goes by the alert that is open,
 * so a restart neither resolves nor repeats it.
 */
final class ReplyFaults {
    private static final Logger LOG = LoggerFactory.getLogger(ReplyFaults.class);
    private static final Fault FAULT = Fault.REPLIES_UNHEARD;

    private final ReplyContext context;
    private final Map<String, Integer> failuresInARow = new ConcurrentHashMap<>();

    ReplyFaults(ReplyContext context) {
        this.context = context;
    }

    /** @param patience how many passing failures in a row are worth telling. A refusal is told at once */
    void failed(String destination, CallFailed failure, int patience) {
        int failures = failuresInARow.merge(destination, 1, Integer::sum);
        if (failures == 1) {
            LOG.warn("cannot hear acknowledgements from {}: {}", destination, failure.reason());
        }
        if ((failure.isRefusal() || failures >= patience) && !isOpen(destination)) {
            change(causes -> causes.put(
                    keyOf(destination),
                    Fault.Finding.of("acknowledgements made through %s are not heard (%s). Pages and escalations go on"
                            .formatted(destination, failure.reason()))));
        }
    }

    void worked(String destination) {
        failuresInARow.remove(destination);
        if (isOpen(destination)) {
            change(causes -> causes.remove(keyOf(destination)));
        }
    }

    /** Ends the faults of destinations that nothing listens to any more. */
    void keepOnly(Set<String> destinations) {
        Set<Key> keys = destinations.stream().map(ReplyFaults::keyOf).collect(Collectors.toSet());
        if (!keys.containsAll(open().keySet())) {
            change(causes -> causes.keySet().retainAll(keys));
        }
    }

    boolean isOpen(String destination) {
        return open().containsKey(keyOf(destination));
    }

    private void change(Consumer<Map<Key, Fault.Finding>> edit) {
        context.guarded()
                .execute(() -> context.transactions().step(machine -> {
                    Map<Key, Fault.Finding> causes = open();
                    edit.accept(causes);
                    machine.report(FAULT, "", causes);
                }));
    }

    private Map<Key, Fault.Finding> open() {
        return context.store().alertState().findings(FAULT, "");
    }

    private static Key keyOf(String destination) {
        return Key.of("destination", destination);
    }
}
