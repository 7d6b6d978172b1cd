package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.format.FileColumn;
import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each column of a table a number, under which it is stored. The number of a column that has gone is used again. */
final class Slots {
    private static final int MAX_COLUMNS = 1_000;

    private final Map<String, Integer> byKey = new HashMap<>();
    private final BitSet used = new BitSet();
    private final List<Holds> holds;

    /** @param count how many the stored rows have */
    Slots(Collection<StoredColumn> columns, int count) {
        holds = new ArrayList<>(Collections.nCopies(count, Holds.NOTHING));
        for (StoredColumn column : columns) {
            byKey.put(column.field().key(), column.slot());
            used.set(column.slot());
            holds.set(column.slot(), column.field().holds());
        }
    }

    int of(FileColumn column) throws BadFile {
        Integer known = byKey.get(column.key());
        if (known != null) {
            return known;
        }
        // A column whose type is known is stored in that type, so it cannot take over one that holds text.
        int slot = column.holds().isKnown() ? count() : used.nextClearBit(0);
        if (slot == MAX_COLUMNS) {
            throw new BadFile("its files have more than 1,000 columns, which is the limit");
        }
        if (slot == count()) {
            holds.add(column.holds());
        }
        used.set(slot);
        byKey.put(column.key(), slot);
        return slot;
    }

    Holds holds(int slot) {
        return holds.get(slot);
    }

    int count() {
        return holds.size();
    }
}
