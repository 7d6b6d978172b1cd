package dev.belfry.rules.criteria;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.Which;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Judges every table of a {@link Which.Tables} from the catalog. */
public record Watch(Set<Check> checks, Sensitivity sensitivity) implements Criterion {
    public static final List<String> KEY_NAMES = Which.Tables.KEY_NAMES;

    public enum Check {
        FRESHNESS,
        VOLUME,
        SCHEMA;

        public Key keyOf(TableId table) {
            return new Key(KEY_NAMES, List.of(table.toString(), toString()));
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Override
    public boolean readsCatalog() {
        return true;
    }

    @Override
    public boolean aboutArrival() {
        return !checks.equals(Set.of(Check.SCHEMA));
    }

    @Override
    public boolean aboutArrival(Key key) {
        return !Check.SCHEMA.toString().equals(key.asMap().get("check"));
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
