/** Hears what people answer in PagerDuty and Slack. */
@NullMarked
package dev.belfry.engine.alerting.daemon.replies;

import org.jspecify.annotations.NullMarked;
