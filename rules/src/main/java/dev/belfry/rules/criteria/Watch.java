package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.model.WatchCheck;
import dev.belfry.rules.model.Which;
import java.util.List;
import java.util.Set;

/** Judges every table of a {@link Which.Tables} from the catalog. */
public record Watch(Set<WatchCheck> checks, Sensitivity sensitivity) implements Criterion {
    public static final List<String> KEY_NAMES = Which.Tables.KEY_NAMES;

    @Override
    public boolean readsCatalog() {
        return true;
    }

    @Override
    public boolean aboutArrival() {
        return !checks.equals(Set.of(WatchCheck.SCHEMA));
    }

    @Override
    public boolean aboutArrival(Key key) {
        return !WatchCheck.SCHEMA.toString().equals(key.asMap().get("check"));
    }

    @Override
    public boolean appliesCalendar() {
        return true;
    }

    @Override
    public boolean hasPast() {
        return false;
    }
}
