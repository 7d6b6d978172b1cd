package dev.belfry.engine.querying.criteria.rhythm;

import java.time.Instant;
import java.util.BitSet;
import java.util.function.BiConsumer;

/** When one key loaded, as one bit for every five minutes: 36 bytes a day, however often it loads. Not thread-safe. */
public final class Loads {
    public static final int SLOT_MINUTES = 5;

    /** Loads that are no further apart than this count as continuous loading. */
    static final int CONTINUOUS_SLOTS = 2;

    private static final int SLOT_SECONDS = 60 * SLOT_MINUTES;

    /** Bit 0 stands for this slot. Slots are counted from 1970. */
    private int origin;

    private BitSet slots = new BitSet(0);

    public void add(Instant load) {
        add(load, load);
    }

    /** Loading that went on without a pause from one instant through the other. */
    public void add(Instant first, Instant last) {
        int from = slot(first);
        if (slots.isEmpty()) {
            origin = from;
        } else if (from < origin) {
            moveOriginBack(from);
        }
        slots.set(from - origin, slot(last) + 1 - origin);
    }

    /** A copy that has only the loads from one instant up to the other, and takes no more room than they need. */
    public Loads between(Instant from, Instant until) {
        Loads part = new Loads();
        int first = next(slot(from));
        if (first < slot(until)) {
            part.origin = first;
            part.slots = slots.get(first - origin, slot(until) - origin);
        }
        return part;
    }

    /** Gives the first and the last slot's start, for each run of consecutive slots that have a load. */
    public void forEachRun(BiConsumer<Instant, Instant> each) {
        for (int first = next(origin); first != Integer.MAX_VALUE; first = next(nextEmpty(first))) {
            each.accept(start(first), start(nextEmpty(first) - 1));
        }
    }

    public boolean isEmpty() {
        return slots.isEmpty();
    }

    static int slot(Instant time) {
        return Math.toIntExact(Math.floorDiv(time.getEpochSecond(), SLOT_SECONDS));
    }

    static Instant start(int slot) {
        return Instant.ofEpochSecond((long) slot * SLOT_SECONDS);
    }

    /** The first slot from this one on that has a load, or the largest int. */
    int next(int slot) {
        int found = slots.nextSetBit(Math.max(0, slot - origin));
        return found < 0 ? Integer.MAX_VALUE : origin + found;
    }

    /** The first slot without a load after one that has a load. */
    int nextEmpty(int loaded) {
        return origin + slots.nextClearBit(loaded - origin);
    }

    /** The last slot before this one that has a load, or the smallest int. */
    int previous(int slot) {
        int found = slot <= origin ? -1 : slots.previousSetBit(slot - 1 - origin);
        return found < 0 ? Integer.MIN_VALUE : origin + found;
    }

    /** Makes room for at least as many earlier slots as there are, so that adding in reverse order stays linear. */
    private void moveOriginBack(int slot) {
        long[] words = slots.toLongArray();
        int added = Math.max(words.length, (origin - slot) / Long.SIZE + 1);
        long[] moved = new long[added + words.length];
        System.arraycopy(words, 0, moved, added, words.length);
        slots = BitSet.valueOf(moved);
        origin -= added * Long.SIZE;
    }
}
