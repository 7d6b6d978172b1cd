/** Calls back when a source's schedule is due, on one node of a cluster. Only this package knows Quartz. */
@NullMarked
package dev.belfry.engine.alerting.schedule;

import org.jspecify.annotations.NullMarked;
