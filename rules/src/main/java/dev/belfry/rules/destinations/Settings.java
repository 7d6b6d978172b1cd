package dev.belfry.rules.destinations;

/**
 * Where and how one destination is reached. The state holds these as JSON under their simple names, and digests of
 * what both methods give.
 */
public interface Settings {
    /** What messages are sent to. An open incident ends at its old target, so this leaves out passwords. */
    String target();

    /**
     * Who reads the messages. When this changes, open alerts are told to the new audience.
     *
     * @param name the destination's
     * @param route stands for the type and the target
     * @param addressed whether the rule chose a channel or an address, in place of the destination's own
     */
    default String audience(String name, String route, boolean addressed) {
        return route;
    }

    /** Whether it reaches nobody unless a rule names an address. */
    default boolean needsAddress() {
        return false;
    }
}
