package dev.belfry.engine.querying.plan;

import dev.belfry.engine.querying.plan.sql.SqlClock;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.rules.model.Monitor;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** SQL that is about to be sent, and the monitors that it serves. */
public record Statement(String sql, long maxRows, Purpose purpose, List<Monitor> monitors) {

    public enum Purpose {
        /** Sent at every evaluation. */
        READ,
        /** Sent at the first evaluation, and then at most hourly, or when a key goes silent. */
        LOOK_BACK,
        /** Looks for late rows at every evaluation. */
        LATE_ROWS,
        /** Looks for late rows at the first evaluation of each hour, or for those of missed runs. */
        LATE_ROWS_HOURLY,
        /** Learns types, and scans nothing. */
        DESCRIBE,
        /** Snowflake's SHOW, which needs no warehouse. */
        SHOW;

        /** Whether it reads the windows of earlier runs. */
        public boolean looksAgain() {
            return this == LATE_ROWS || this == LATE_ROWS_HOURLY;
        }
    }

    /** Sends statements. A dry run's sends nothing and returns no columns, so their types stay unknown. */
    public interface Runner {
        Runner REAL = (source, statement, eachRow) -> source.query(statement.sql(), statement.maxRows(), eachRow);

        /** Does not wait for a locked table, so that other monitors are not delayed. */
        Runner UNLESS_LOCKED =
                (source, statement, eachRow) -> source.queryUnlessLocked(statement.sql(), statement.maxRows(), eachRow);

        List<Column> run(Source source, Statement statement, Consumer<ResultRow> eachRow);

        /** The same, but SQL that reads the clock gets this instant. */
        default Runner asOf(Instant at) {
            return (source, typed, eachRow) -> run(
                    source,
                    new Statement(
                            SqlClock.pinned(typed.sql(), at, source.dialect()),
                            typed.maxRows(),
                            typed.purpose(),
                            typed.monitors()),
                    eachRow);
        }
    }
}
