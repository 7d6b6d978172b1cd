package dev.belfry.engine.interfaces.web.page.figures;

import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.interfaces.web.page.Frame;
import dev.belfry.engine.querying.report.Review;
import dev.belfry.rules.time.Durations;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** @param inForce the names of the monitors that still have a rule */
public record ReviewPage(Review review, String span, Set<String> inForce) {
    public static final List<String> SPANS = List.of("1d", "7d", "30d", "90d");

    public static ReviewPage of(Views views, Frame frame) {
        String span = frame.choice("span", SPANS, "7d");
        Instant to = frame.now().plusSeconds(1);
        return new ReviewPage(
                views.review(null, to.minus(Durations.parse(span)), to, frame.zone()),
                span,
                Set.copyOf(views.monitors().names()));
    }
}
