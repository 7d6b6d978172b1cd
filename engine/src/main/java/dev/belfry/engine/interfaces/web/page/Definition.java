package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.view.Plans;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Recipient;
import java.util.List;

/** How a monitor is written, and what it sends. */
public record Definition(Monitor monitor, List<String> sql) {
    static Definition of(Monitor monitor, Plans plans) {
        return new Definition(monitor, plans.sql(monitor));
    }

    /** Each once, in the order of the alphabet. */
    public List<String> recipients() {
        return monitor.who().everyone().map(Recipient::toString).sorted().toList();
    }
}
