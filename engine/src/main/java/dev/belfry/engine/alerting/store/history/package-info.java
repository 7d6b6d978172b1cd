/** The record of what happened: the timeline, the firings and the audit trail. */
@NullMarked
package dev.belfry.engine.alerting.store.history;

import org.jspecify.annotations.NullMarked;
