/** Decides who is told what about an alert, and words the notification. */
@NullMarked
package dev.belfry.engine.alerting.alert.notice;

import org.jspecify.annotations.NullMarked;
