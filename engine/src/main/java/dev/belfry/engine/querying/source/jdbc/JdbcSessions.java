package dev.belfry.engine.querying.source.jdbc;

import dev.belfry.engine.querying.source.Column;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;

/** How to reach one kind of database, and keep a statement from writing to it. */
public interface JdbcSessions {

    /** Closing it undoes whatever was done in it. */
    interface Transaction extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    /** A new session in UTC. */
    Connection connect() throws SQLException;

    /** Begins a read-only transaction for this SQL, or refuses SQL that could leave it. */
    Transaction beginReading(Connection connection, String sql) throws SQLException;

    /** The statement as it suits this server's settings, which may also be a reason to refuse it. */
    default String resolved(Connection connection, String select) throws SQLException {
        return select;
    }

    /** The statement to send, so that no more than one row past the cap is held in memory. Most drivers stream. */
    default String bounded(String select, long maxRows) {
        return select;
    }

    /** The database's name for the type of a column, which counts from 1. */
    default String typeName(ResultSet result, int column) throws SQLException {
        return result.getMetaData().getColumnTypeName(column);
    }

    default Column.Kind kind(String typeName, int jdbcType) {
        return CellReaders.kind(typeName, jdbcType);
    }

    default CellReaders.Reader reader(Column.Kind kind, int jdbcType) {
        return CellReaders.reader(kind, jdbcType);
    }

    /** Whether the failure ended the session, so that a new one might succeed. */
    default boolean isSessionLost(SQLException failure) {
        return String.valueOf(failure.getSQLState()).startsWith("08") || failure instanceof SQLRecoverableException;
    }

    /** Whether the statement gave up waiting for a lock, as a read does after a moment. */
    default boolean isLocked(SQLException failure) {
        return false;
    }

    /** Whether the same statement might succeed if it is sent again at once. */
    default boolean isPassing(SQLException failure) {
        return false;
    }

    /** The failure of this SQL, in words that name its cause. */
    default SQLException explain(SQLException failure, String sql) {
        return failure;
    }

    default void close() throws SQLException, IOException {}
}
