package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.view.DeliveryView;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.store.outbox.Backlog;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Notifications, newest first.
 *
 * @param older what the next page starts before; null on the last
 * @param retried the one that was just retried
 * @param awaited whether that attempt has yet to end
 */
public record DeliveriesPage(
        List<DeliveryView> deliveries,
        boolean onlyFailed,
        long failed,
        @Nullable Long older,
        @Nullable DeliveryView retried,
        boolean awaited) {
    public static DeliveriesPage of(Views views, Frame frame) {
        boolean onlyFailed = frame.param("status").equals("failed");
        List<DeliveryView> found = views.deliveries(onlyFailed, frame.number("page", Outbox.NEWEST), Paged.ROWS + 1);
        DeliveryView retried = views.delivery(frame.number("retried", 0)).orElse(null);
        return new DeliveriesPage(
                found.stream().limit(Paged.ROWS).toList(),
                onlyFailed,
                views.backlogs().stream().mapToLong(Backlog::failed).sum(),
                found.size() > Paged.ROWS ? found.get(Paged.ROWS - 1).id() : null,
                retried,
                retried != null && retried.isFailing() && retried.attempts() <= frame.number("after", 0));
    }
}
