/** Alerts, incidents and their timeline. This package and those below it do no I/O and read no clock. */
@NullMarked
package dev.belfry.engine.alerting.alert;

import org.jspecify.annotations.NullMarked;
