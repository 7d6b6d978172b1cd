/** Keeps the results of evaluations and reports, thinned with age, so that looking at them queries no source. */
@NullMarked
package dev.belfry.engine.alerting.daemon.chart;

import org.jspecify.annotations.NullMarked;
