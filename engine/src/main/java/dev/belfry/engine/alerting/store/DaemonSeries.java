package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.store.database.LockedFolder;
import dev.belfry.engine.alerting.store.database.PostgresState;
import dev.belfry.engine.alerting.store.database.SqliteState;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.querying.criteria.Span;
import dev.belfry.engine.querying.criteria.series.SeriesStore;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.environment.Deferred;
import dev.belfry.rules.model.Key;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.sqlite.SQLiteConfig;

/**
 * The series that a daemon has stored, for a command to read whether or not that daemon runs. It opens nothing until it
 * is read, and never migrates the state. Where no daemon of this version has run, there are none.
 */
public record DaemonSeries(Deferred<Config.State> where) implements SeriesStore {
    @Override
    public void put(String series, List<Point> points, Duration keep) {
        throw new UnsupportedOperationException("only the daemon stores series");
    }

    @Override
    public void read(String series, Span span, Consumer<Point> reader) {
        Config.State state = where.get();
        if (state instanceof Config.StateFolder local && Files.notExists(LockedFolder.databaseIn(local.folder()))) {
            return;
        }
        try {
            Jdbi.create(source(state)).useTransaction(handle -> {
                if (hasSeries(state, handle)) {
                    StoredSeries.read(handle, series, span, reader);
                }
            });
        } catch (JdbiException e) {
            throw new StoreException("cannot read the stored snapshots", e);
        }
    }

    @Override
    public void read(String series, Key key, Span span, Consumer<Point> reader) {
        read(series, span, point -> {
            if (point.key().equals(key)) {
                reader.accept(point);
            }
        });
    }

    private static DataSource source(Config.State state) {
        return state instanceof Config.StateFolder local
                ? SqliteState.source(LockedFolder.databaseIn(local.folder()), new SQLiteConfig())
                : PostgresState.source((Config.StateServer) state);
    }

    private static boolean hasSeries(Config.State state, Handle handle) {
        String exists = state instanceof Config.StateFolder
                ? "select count(*) > 0 from sqlite_schema where name = 'series'"
                : "select to_regclass('series') is not null";
        return handle.select(exists).mapTo(boolean.class).one();
    }
}
