package dev.belfry.engine.alerting.store.database;

import java.sql.SQLException;

/** The state cannot be opened, read or written. The message is fit to show. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StoreException(String message) {
        super(message);
    }

    public StoreException(String doing, Exception failure) {
        super(doing + ": " + reason(failure), failure);
    }

    /** The driver's own words, without the statement and values that libraries wrap around them. */
    private static String reason(Exception failure) {
        String reason = failure.toString();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException) {
                reason = String.valueOf(cause.getMessage());
            }
        }
        if (reason.contains("[SQLITE_FULL]") || reason.contains("[SQLITE_IOERR_SHMSIZE]")) {
            return "the disk is full";
        }
        return reason.contains("[SQLITE_NOTADB]") || reason.contains("[SQLITE_CORRUPT")
                ? "belfry.db is damaged; restore a backup"
                : reason;
    }
}
