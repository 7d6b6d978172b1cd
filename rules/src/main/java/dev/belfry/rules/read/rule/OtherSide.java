package dev.belfry.rules.read.rule;

import static dev.belfry.rules.yaml.Types.NUMBER;
import static dev.belfry.rules.yaml.Types.PERCENT;
import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.criteria.Equals;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Type;
import dev.belfry.rules.yaml.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code equals}: the monitor's own {@code which} and {@code measure}, with some keys changed.
 *
 * @param keys as typed under {@code equals}
 */
record OtherSide(Fields keys, Fields ownWhich, SourceConfig source, Scope scope) {
    static final Shape SHAPE = new Shape(WhichReader.SHAPE);
    private static final Field<Node.Scalar> MEASURE =
            SHAPE.optional("measure", Types.RAW, "the other side's measure; default the same");

    static final Type<Equals.Tolerance> TOLERANCE = new Type<>(
                    (node, context) -> {
                        boolean share =
                                TEXT.parser().apply(node, context).strip().endsWith("%");
                        return new Equals.Tolerance(
                                (share ? PERCENT : NUMBER).parser().apply(node, context), share);
                    },
                    () -> Types.anyOf(NUMBER.schema().get(), PERCENT.schema().get()))
            .where(tolerance -> tolerance.amount().signum() >= 0, "a tolerance cannot be negative");

    /** Null if the monitor has no {@code equals}, or if it is wrong, which is then reported. */
    static @Nullable OtherSide of(Fields monitor, SourceConfig own, Config config, Scope scope) {
        Fields what = monitor.ifValid(MonitorKeys.WHAT);
        return what == null
                ? null
                : what.attempt(CriterionKeys.EQUALS, keys -> {
                    List<SourceConfig> named =
                            keys.has(SourceChoice.SOURCE) ? SourceChoice.sources(keys, config) : List.of(own);
                    if (named.size() > 1) {
                        throw keys.fail(SourceChoice.SOURCE, "the other side is on one source; name it");
                    }
                    return new OtherSide(keys, monitor.need(MonitorKeys.WHICH), named.get(0), scope);
                });
    }

    /** Its keys take the names of this side's, in order. */
    Equals.Side read(WhichReader own, Node.Scalar ownMeasure, boolean hasWindow) {
        for (Field<?> field : List.of(TableChoice.TABLES, TableChoice.EXCEPT, WhichReader.EXPECT)) {
            if (keys.has(field)) {
                throw keys.fail(field, field + " holds for both sides; move it under \"which\"");
            }
        }
        List<Field<?>> replaced = new ArrayList<>(List.of(WhichReader.EXPECT));
        if (keys.has(WhichReader.TABLE) || keys.has(WhichReader.QUERY)) {
            replaced.addAll(List.of(WhichReader.TABLE, WhichReader.QUERY, TableChoice.TABLES, TableChoice.EXCEPT));
        }
        WhichReader reader = new WhichReader(keys.over(ownWhich, replaced), source.syntax(), scope, false);
        Which which = reader.read();
        List<String> names = own.read().keyNames();
        if (which.by().size() != names.size()) {
            throw keys.fail(WhichReader.BY, "both sides need as many columns under \"by\", in the same order");
        }
        if (hasWindow && !reader.takesWindow()) {
            throw keys.context()
                    .fail(keys.at(), "the other side needs a \"time\" too, so that both are read for the same span");
        }
        List<Named> by = IntStream.range(0, names.size())
                .mapToObj(i -> new Named(names.get(i), which.by().get(i).sql()))
                .toList();
        return new Equals.Side(
                source.name(),
                new Which(
                        which.from(),
                        which.time(),
                        which.zone(),
                        which.where(),
                        by,
                        null,
                        which.forgetAfter(),
                        which.lag(),
                        which.appendOnly()),
                ReadContext.need(reader.rowSql().measure(keys.or(MEASURE, ownMeasure))));
    }
}
