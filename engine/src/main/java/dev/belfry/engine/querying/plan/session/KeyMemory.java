package dev.belfry.engine.querying.plan.session;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts the memory that one read's keys take, so that a {@code by} on an id or a long text fails only its monitor. */
public final class KeyMemory {
    private static final int BYTES_FOR_A_KEY = 200;

    private long left;

    public KeyMemory() {
        this(Runtime.getRuntime().maxMemory());
    }

    KeyMemory(long heapBytes) {
        this.left = heapBytes / 4;
    }

    /** @throws IllegalArgumentException once the keys take over a quarter of the heap */
    public void add(List<@Nullable String> key) {
        left -= BYTES_FOR_A_KEY;
        for (String value : key) {
            left -= value == null ? 0 : value.length();
        }
        if (left < 0) {
            throw new IllegalArgumentException("the keys of `by` would fill over a quarter of the heap, which is the"
                    + " limit; narrow `where`, group by less, or shorten long values");
        }
    }
}
