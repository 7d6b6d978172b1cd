package dev.belfry.engine.alerting.alert;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far lineage has got with one page of an alert.
 *
 * @param root the id of the alert upstream that it is, or was, folded into
 * @param page the number of the page that is held back
 * @param since when this stage began
 */
public record Fold(Stage stage, @Nullable String root, int page, Instant since) {
    public enum Stage {
        /** The tables upstream are being evaluated again. */
        LOOKING,
        /** A notification that names it is on its way to the root's recipients. */
        NAMING,
        /** That notification has arrived. */
        NAMED,
        /** The root has resolved. */
        CATCHING_UP
    }

    public Fold named() {
        return new Fold(Stage.NAMED, root, page, since);
    }

    /** Whether this is the very alert, and not a later one of the same monitor and key. */
    public boolean isInto(Alert other) {
        Instant firedAt = other.firedAt();
        return (stage == Stage.NAMING || stage == Stage.NAMED)
                && other.id().equals(root)
                && firedAt != null
                && !firedAt.isAfter(since);
    }
}
