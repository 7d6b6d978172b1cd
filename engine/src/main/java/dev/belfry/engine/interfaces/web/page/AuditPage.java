package dev.belfry.engine.interfaces.web.page;

import dev.belfry.engine.alerting.daemon.view.AuditView;
import dev.belfry.engine.alerting.daemon.view.Views;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who did what, newest first.
 *
 * @param older what the next page starts before; null on the last
 */
public record AuditPage(List<AuditView> entries, @Nullable Long older) {
    public static AuditPage of(Views views, Frame frame) {
        List<AuditView> found = views.audit(frame.param("q"), frame.number("page", Long.MAX_VALUE), Paged.ROWS + 1);
        return new AuditPage(
                found.stream().limit(Paged.ROWS).toList(),
                found.size() > Paged.ROWS ? found.get(Paged.ROWS - 1).id() : null);
    }
}
