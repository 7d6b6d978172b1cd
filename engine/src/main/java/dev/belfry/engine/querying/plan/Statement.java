package dev.belfry.engine.querying.plan;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.rules.model.Monitor;
import java.util.List;
import java.util.function.Consumer;

/** SQL that is about to be sent, and the monitors that it serves. */
public record Statement(String sql, long maxRows, Purpose purpose, List<Monitor> monitors) {

    public enum Purpose {
        /** Sent at every evaluation. */
        READ,
        /** Sent at the first evaluation, and then at most hourly, or when a key goes silent. */
        LOOK_BACK,
        /** Learns types, and scans nothing. */
        DESCRIBE,
        /** Snowflake's SHOW, which needs no warehouse. */
        SHOW
    }

    /** Sends statements, or only pretends to. One that gives no columns leaves their types unknown. */
    public interface Runner {
        Runner REAL = (source, statement, eachRow) -> source.query(statement.sql(), statement.maxRows(), eachRow);

        List<Column> run(Source source, Statement statement, Consumer<ResultRow> eachRow);
    }
}
