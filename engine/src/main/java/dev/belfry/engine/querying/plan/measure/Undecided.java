package dev.belfry.engine.querying.plan.measure;

/** Partial aggregates do not settle this one value, so the database must work it out. */
public final class Undecided extends RuntimeException {
    Undecided() {
        super("only the database can work out some values of its measure", null, false, false);
    }
}
