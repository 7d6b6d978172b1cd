package dev.belfry.engine.alerting.daemon.replies;

import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.Controls;
import dev.belfry.engine.alerting.daemon.transaction.AlertTransactions;
import dev.belfry.engine.alerting.store.Store;
import dev.belfry.rules.config.Config;
import java.time.InstantSource;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * What the listeners use of the context.
 *
 * @param guarded runs work on the same thread, and notes it if the state fails
 */
public record ReplyContext(
        Config config,
        Store store,
        AlertTransactions transactions,
        Function<Caller, Controls> controls,
        Executor guarded,
        InstantSource clock) {}
