package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.view.Plans;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Recipient;
import java.util.List;
import java.util.Objects;

/**
 * How a monitor is written, and what it sends.
 *
 * @param mistakes those in the present version of its file, which is therefore not the one in force
 * @param alike whether all the instances that the page is about have its owner and labels
 */
public record Definition(Monitor monitor, List<String> sql, List<String> mistakes, boolean alike) {
    static Definition of(Views views, List<Monitor> instances, Plans plans) {
        Monitor first = instances.get(0);
        return new Definition(
                first,
                plans.sql(first),
                views.mistakesIn(first.origin().file()),
                instances.stream()
                        .allMatch(each -> Objects.equals(
                                        each.wording().owner(), first.wording().owner())
                                && each.wording()
                                        .labels()
                                        .equals(first.wording().labels())));
    }

    /** Each once, in the order of the alphabet. */
    public List<String> recipients() {
        return monitor.who().everyone().map(Recipient::toString).sorted().toList();
    }
}
