package dev.belfry.engine.alerting.daemon;

/** A request that cannot be met. The message is for the person who made it. */
public final class Refusal extends RuntimeException {
    private final boolean notFound;

    public Refusal(String message) {
        this(message, false);
    }

    private Refusal(String message, boolean notFound) {
        super(message);
        this.notFound = notFound;
    }

    public static Refusal notFound(String message) {
        return new Refusal(message, true);
    }

    public boolean isNotFound() {
        return notFound;
    }
}
