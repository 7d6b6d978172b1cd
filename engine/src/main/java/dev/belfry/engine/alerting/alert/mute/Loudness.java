package dev.belfry.engine.alerting.alert.mute;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.model.Recipient;

/** Whether a page to one recipient may stand in for a page to another. */
final class Loudness {
    private Loudness() {}

    /** A webhook or a topic may be a pager or an archive, so it stands in for no other, and only PagerDuty for it. */
    static boolean covers(Config config, Recipient told, Recipient wanted) {
        DestinationConfig was = config.destinations().get(told.destination());
        DestinationConfig needed = config.destinations().get(wanted.destination());
        if (was == null || needed == null) {
            return false;
        }
        return told.equals(wanted)
                || was.type() == DestinationConfig.Type.PAGERDUTY
                || needed.type() == DestinationConfig.Type.LOG
                || (needed.type().isConversation() && was.type().isConversation());
    }
}
