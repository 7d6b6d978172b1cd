package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.keyword;

import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Sensitivity;
import dev.belfry.rules.model.WatchCheck;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.read.which.TableChoice;
import dev.belfry.rules.read.which.WhichReader;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Judges every table of a {@link Which.Tables} from the catalog. */
public record Watch(Set<WatchCheck> checks, Sensitivity sensitivity) implements Criterion {
    public static final Field<List<WatchCheck>> WATCH = Field.optional(
            "watch",
            keyword(WatchCheck.class).list().where(checks -> !checks.isEmpty(), "name at least one check"),
            "what to watch from the catalog, on every table of tables");
    static final CriterionKind KIND = new CriterionKind(WATCH, List.of(What.SENSITIVITY), Watch::read);

    private static Criterion read(What what) {
        Fields keys = what.keys();
        Fields which = what.which().keys();
        if (!which.has(TableChoice.TABLES)) {
            keys.error(WATCH, "\"watch\" needs \"tables\" under \"which\", as in tables: [\"raw.*\"]");
        }
        WhichReader.OF_ROWS.stream()
                .filter(which::has)
                .forEach(field ->
                        which.error(field, field + " does not go with \"watch\", which reads no rows; remove it"));
        if (which.has(WhichReader.TIME)
                && Names.label(which.need(WhichReader.TIME).text()).isEmpty()) {
            which.error(
                    WhichReader.TIME,
                    "with \"watch\", \"time\" is the plain name of the column that says when a row was loaded");
        }
        return new Watch(new TreeSet<>(keys.need(WATCH)), what.sensitivity());
    }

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
