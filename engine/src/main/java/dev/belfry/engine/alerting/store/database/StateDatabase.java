package dev.belfry.engine.alerting.store.database;

import dev.belfry.rules.config.Config;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;

/** The state, migrated to this version. Every failure of the database is a {@link StoreException}. */
public sealed interface StateDatabase extends AutoCloseable permits SqliteState, PostgresState {

    static StateDatabase open(Config.State state) {
        return state instanceof Config.StateFolder local
                ? SqliteState.open(local.folder())
                : PostgresState.open((Config.StateServer) state);
    }

    /** Runs the work in one durable transaction, or in the one that this thread already has. */
    <T> T write(Function<Handle, T> work);

    /** {@link #write} for work without a result. */
    default void change(Consumer<Handle> work) {
        write(handle -> {
            work.accept(handle);
            return handle;
        });
    }

    /** Reads what is committed, and never blocks a writer. */
    <T> T read(Function<Handle, T> work);

    /** Keeps every other transaction that asks for this name, on any node, waiting until this one ends. */
    void lock(Handle handle, String name);

    /** The connections to the state that several nodes share; empty when this node has it alone. */
    Optional<DataSource> cluster();

    default boolean isShared() {
        return cluster().isPresent();
    }

    @Override
    void close();
}
