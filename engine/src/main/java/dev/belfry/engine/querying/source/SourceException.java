package dev.belfry.engine.querying.source;

/** A statement that gave no answer. The message is one line, with no secret in it. */
public final class SourceException extends RuntimeException {
    public enum Kind {
        /** No connection, or a refused login: every statement would fail. */
        UNREACHABLE,
        /** The deadline passed. */
        TIMEOUT,
        /** The database refused this statement, or it passed the row cap. */
        STATEMENT
    }

    private final Kind kind;

    public SourceException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
