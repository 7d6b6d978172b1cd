package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.NUMBER;
import static dev.belfry.rules.yaml.Types.PERCENT;
import static dev.belfry.rules.yaml.Types.RAW;
import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.MonitorId;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.read.which.SourceChoice;
import dev.belfry.rules.read.which.TableChoice;
import dev.belfry.rules.read.which.WhichReader;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Type;
import dev.belfry.rules.yaml.Types;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A measure against the same on another table or source. Its value is this side less the other. */
public record Equals(String measure, @Nullable Duration window, Side other, Tolerance tolerance) implements Criterion {
    private static final Shape OTHER_SIDE = new Shape(WhichReader.SHAPE);
    private static final Field<Node.Scalar> OTHER_MEASURE =
            OTHER_SIDE.optional("measure", RAW, "the other side's measure; default the same");
    private static final Type<Tolerance> AMOUNT_OR_SHARE = new Type<>(
                    (node, context) -> {
                        boolean share =
                                TEXT.parser().apply(node, context).strip().endsWith("%");
                        return new Tolerance((share ? PERCENT : NUMBER).parser().apply(node, context), share);
                    },
                    () -> Types.anyOf(NUMBER.schema().get(), PERCENT.schema().get()))
            .where(tolerance -> tolerance.amount().signum() >= 0, "a tolerance cannot be negative");

    private static final Field<Fields> EQUALS = Field.optional(
            "equals", OTHER_SIDE.type(), "the other side: the keys of which, and the measure, that differ there");
    private static final Field<Tolerance> TOLERANCE = Field.optional(
            "tolerance",
            AMOUNT_OR_SHARE,
            "the difference that is allowed: a number, or a share of the other side such as 2%; default 0");
    static final CriterionKind KIND =
            new CriterionKind(EQUALS, List.of(What.MEASURE, What.WINDOW, TOLERANCE), Equals::read);

    private static Criterion read(What what) {
        Fields keys = what.keys();
        SourceConfig source = keys.attempt(EQUALS, other -> otherSource(what, other));
        String measure = what.measure();
        Duration window = what.window();
        Side other = otherSide(what, ReadContext.need(source), window != null);
        return new Equals(ReadContext.need(measure), window, other, keys.or(TOLERANCE, Tolerance.NONE));
    }

    private static SourceConfig otherSource(What what, Fields other) {
        List<SourceConfig> named =
                other.has(SourceChoice.SOURCE) ? SourceChoice.sources(other, what.config()) : List.of(what.source());
        if (named.size() > 1) {
            throw other.fail(SourceChoice.SOURCE, "the other side is on one source; name it");
        }
        what.alsoReads().accept(named.get(0));
        return named.get(0);
    }

    /** The monitor's own {@code which} and {@code measure}, with some keys changed. Its {@code by} keeps the names. */
    private static Side otherSide(What what, SourceConfig source, boolean hasWindow) {
        Fields keys = what.keys().need(EQUALS);
        WhichReader own = what.which();
        for (Field<?> field : List.of(TableChoice.TABLES, TableChoice.EXCEPT, WhichReader.EXPECT)) {
            if (keys.has(field)) {
                throw keys.fail(field, field + " holds for both sides; move it under \"which\"");
            }
        }
        List<Field<?>> replaced = new ArrayList<>(List.of(WhichReader.EXPECT));
        if (keys.has(WhichReader.TABLE) || keys.has(WhichReader.QUERY)) {
            replaced.addAll(List.of(WhichReader.TABLE, WhichReader.QUERY, TableChoice.TABLES, TableChoice.EXCEPT));
        }
        WhichReader reader = new WhichReader(
                keys.over(own.keys(), replaced), source.syntax(), own.rowSql().scope(), false);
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
        return new Side(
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
                ReadContext.need(reader.rowSql()
                        .expression(keys.or(OTHER_MEASURE, what.keys().need(What.MEASURE)))));
    }

    /** In the SQL of its own source. */
    public record Side(String source, Which which, String measure) {}

    /** @param share whether the amount is a share of the other side */
    public record Tolerance(BigDecimal amount, boolean share) {
        public static final Tolerance NONE = new Tolerance(BigDecimal.ZERO, false);

        public BigDecimal of(BigDecimal other) {
            return share ? other.abs().multiply(amount) : amount;
        }
    }

    /** The other side as a monitor that can be read. Its id is that of no monitor in force. */
    public Monitor otherSideOf(Monitor monitor) {
        Key instance = monitor.id().instance().with(Key.of("equals", monitor.source()));
        return monitor.with(other.which(), new Equals(other.measure(), window, other, tolerance))
                .as(new MonitorId(monitor.name(), other.source(), instance));
    }

    @Override
    public List<Object> meaning() {
        Which theirs = other.which();
        return List.of(other.source(), theirs.from().sql(), String.valueOf(theirs.where()), other.measure());
    }

    @Override
    public List<Monitor> sidesOf(Monitor monitor) {
        return List.of(monitor, otherSideOf(monitor));
    }

    @Override
    public Monitor withEachSide(Monitor monitor, UnaryOperator<Monitor> change) {
        Monitor own = change.apply(monitor);
        Monitor there = change.apply(otherSideOf(monitor));
        Side side = new Side(
                other.source(),
                there.which(),
                Objects.requireNonNull(there.what().measure()));
        return own.with(
                own.which(), new Equals(Objects.requireNonNull(own.what().measure()), window, side, tolerance));
    }

    @Override
    public boolean hasPast() {
        return window != null;
    }

    /** The other side's SQL stays as it is. */
    @Override
    public Criterion withSql(UnaryOperator<String> rewrite) {
        return new Equals(rewrite.apply(measure), window, other, tolerance);
    }
}
