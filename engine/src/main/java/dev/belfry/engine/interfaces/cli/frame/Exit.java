package dev.belfry.engine.interfaces.cli.frame;

/** How a command ended. */
public enum Exit {
    FINE(0),
    /** Something alerts, or a test failed. */
    ALERTS(1),
    /** Bad usage or configuration. */
    BAD_USAGE(2),
    /** Something could not be evaluated. */
    FAILED(3);

    private final int code;

    Exit(int code) {
        this.code = code;
    }

    /** A failure wins over an alert. */
    public static Exit of(boolean failed, boolean alerts) {
        Exit otherwise = alerts ? ALERTS : FINE;
        return failed ? FAILED : otherwise;
    }

    public int code() {
        return code;
    }
}
