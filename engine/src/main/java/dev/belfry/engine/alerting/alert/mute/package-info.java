/** Decides whether a firing alert is held back: by a silence, a parent, lineage or a remedy. */
@NullMarked
package dev.belfry.engine.alerting.alert.mute;

import org.jspecify.annotations.NullMarked;
