package dev.belfry.engine.interfaces.web.route;

import dev.belfry.engine.alerting.store.StoredSessions;
import dev.belfry.engine.interfaces.web.login.Secrets;
import io.javalin.http.ConflictResponse;
import io.javalin.http.Context;
import java.time.Duration;
import java.time.InstantSource;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Makes it harmless to send a form twice. Each form is rendered with a random {@code submission} field, so two requests
 * with the same fields are one submission. They are recorded in the state, because the second may reach another node.
 */
public final class Submissions {
    /** The name of the random field. */
    public static final String FIELD = "submission";

    private static final String RUNNING = "running";
    private static final String DONE = "done";
    private static final Duration REMEMBERED_FOR = Duration.ofDays(1);
    private static final Duration WAIT_STEP = Duration.ofMillis(100);
    private static final int WAIT_STEPS = 50;

    private final StoredSessions stored;
    private final InstantSource clock;

    public Submissions(StoredSessions stored, InstantSource clock) {
        this.stored = stored;
        this.clock = clock;
    }

    /** Does nothing if this submission has already succeeded. One that failed may be sent again. */
    void once(Context form, Runnable act) {
        if (Inputs.text(form, FIELD).isEmpty()) {
            act.run();
            return;
        }
        String id = Secrets.derived(new TreeMap<>(form.formParamMap()).toString(), FIELD + form.path());
        for (int step = 0; step < WAIT_STEPS; step++) {
            String status = stored.find(id).orElse(null);
            if (DONE.equals(status)) {
                return;
            }
            if (status == null && stored.add(id, RUNNING, clock.instant().plus(REMEMBERED_FOR))) {
                run(id, act);
                return;
            }
            LockSupport.parkNanos(WAIT_STEP.toNanos());
        }
        throw new ConflictResponse(
                "this form was sent already and has not finished; reload the page to see the result");
    }

    private void run(String id, Runnable act) {
        try {
            act.run();
        } catch (RuntimeException e) {
            stored.remove(id);
            throw e;
        }
        stored.update(id, DONE);
    }
}
