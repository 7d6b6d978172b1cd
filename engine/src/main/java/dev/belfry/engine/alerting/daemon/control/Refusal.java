package dev.belfry.engine.alerting.daemon.control;

/** A request that cannot be met. The message is for the person who made it. */
public final class Refusal extends RuntimeException {
    public enum Kind {
        INVALID,
        FORBIDDEN,
        NOT_FOUND
    }

    private final Kind kind;

    public Refusal(String message) {
        this(message, Kind.INVALID);
    }

    private Refusal(String message, Kind kind) {
        super(message);
        this.kind = kind;
    }

    public static Refusal notFound(String message) {
        return new Refusal(message, Kind.NOT_FOUND);
    }

    public static Refusal forbidden(String message) {
        return new Refusal(message, Kind.FORBIDDEN);
    }

    public Kind kind() {
        return kind;
    }
}
