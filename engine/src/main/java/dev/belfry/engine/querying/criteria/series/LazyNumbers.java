package dev.belfry.engine.querying.criteria.series;

import java.util.BitSet;
import java.util.function.IntToDoubleFunction;

/** Numbers that are each worked out once, when first asked for. Before index 0 they are unknown: NaN. */
public final class LazyNumbers implements IntToDoubleFunction {
    private final IntToDoubleFunction compute;
    private final double[] numbers;
    private final BitSet known = new BitSet();

    public LazyNumbers(int size, IntToDoubleFunction compute) {
        this.compute = compute;
        this.numbers = new double[size];
    }

    @Override
    public double applyAsDouble(int index) {
        return at(index);
    }

    public double at(int index) {
        if (index < 0) {
            return Double.NaN;
        }
        if (!known.get(index)) {
            numbers[index] = compute.applyAsDouble(index);
            known.set(index);
        }
        return numbers[index];
    }
}
