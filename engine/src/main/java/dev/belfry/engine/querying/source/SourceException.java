package dev.belfry.engine.querying.source;

import java.util.List;

/** A statement that gave no answer. The message is one line, with no secret in it. */
public final class SourceException extends RuntimeException {
    public enum Kind {
        /** No connection, or a refused login: every statement would fail. */
        UNREACHABLE,
        /** The deadline passed. */
        TIMEOUT,
        /** The deadline passed while other statements had every connection. */
        BUSY,
        /** A table is locked, and the statement did not wait for it. */
        LOCKED,
        /** The database refused this statement, or it passed the row cap. */
        STATEMENT
    }

    private final Kind kind;

    public SourceException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public static boolean is(RuntimeException failure, Kind... kinds) {
        return failure instanceof SourceException source && List.of(kinds).contains(source.kind);
    }

    public Kind kind() {
        return kind;
    }
}
