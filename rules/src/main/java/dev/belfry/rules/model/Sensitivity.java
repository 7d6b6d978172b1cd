package dev.belfry.rules.model;

/** How readily a monitor that learns alerts. */
public enum Sensitivity {
    LOW(1.5),
    MEDIUM(1),
    HIGH(0.7);

    private final double margin;

    Sensitivity(double margin) {
        this.margin = margin;
    }

    /** What the learned margin is multiplied by. */
    public double margin() {
        return margin;
    }
}
