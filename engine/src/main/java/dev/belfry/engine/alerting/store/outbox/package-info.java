/** The queue of notifications, with their order, leases and receipts. */
@NullMarked
package dev.belfry.engine.alerting.store.outbox;

import org.jspecify.annotations.NullMarked;
