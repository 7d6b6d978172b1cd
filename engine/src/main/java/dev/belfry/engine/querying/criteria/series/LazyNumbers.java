package dev.belfry.engine.querying.criteria.series;

import java.util.function.IntToDoubleFunction;

/** Numbers that are each worked out once, when first asked for. Before index 0 they are unknown: NaN. */
public final class LazyNumbers implements IntToDoubleFunction {
    private final IntToDoubleFunction compute;

    /** Each number's bits, inverted. No number has all bits set, so 0 marks one that is not worked out yet. */
    private final long[] numbers;

    public LazyNumbers(int size, IntToDoubleFunction compute) {
        this.compute = compute;
        this.numbers = new long[size];
    }

    @Override
    public double applyAsDouble(int index) {
        return at(index);
    }

    public double at(int index) {
        if (index < 0) {
            return Double.NaN;
        }
        if (numbers[index] == 0) {
            numbers[index] = ~Double.doubleToLongBits(compute.applyAsDouble(index));
        }
        return Double.longBitsToDouble(~numbers[index]);
    }
}
