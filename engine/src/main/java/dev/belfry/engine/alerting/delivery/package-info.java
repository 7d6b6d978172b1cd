/** Takes messages from the outbox to their destinations: at least once, in order, and at a pace that each accepts. */
@NullMarked
package dev.belfry.engine.alerting.delivery;

import org.jspecify.annotations.NullMarked;
