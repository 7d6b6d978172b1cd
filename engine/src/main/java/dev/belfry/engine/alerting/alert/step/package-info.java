/** What the parts of the alert machine share during one step: its context, and the drafts of the alerts. */
@NullMarked
package dev.belfry.engine.alerting.alert.step;

import org.jspecify.annotations.NullMarked;
