package dev.belfry.engine.alerting.schedule;

import dev.belfry.rules.time.Schedule;

/** What runs together: everything on one source with one schedule. */
public record Slot(String source, Schedule schedule) {

    /** The same on every node. */
    String name() {
        return source + " " + SlotTrigger.write(schedule);
    }
}
