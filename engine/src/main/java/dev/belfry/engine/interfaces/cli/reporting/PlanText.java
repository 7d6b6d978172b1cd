package dev.belfry.engine.interfaces.cli.reporting;

import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.querying.criteria.Numbers;
import dev.belfry.engine.querying.estimate.BytesEstimate;
import dev.belfry.engine.querying.estimate.SourcePlan;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.text.ByteSizes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source's plan for people. All but the SQL is a comment, so that the output can be pasted into a SQL client. */
final class PlanText {
    private static final int NAMED = 8;

    private PlanText() {}

    static void print(SourcePlan plan, @Nullable BytesEstimate billed, Terminal terminal) {
        for (SourcePlan.PlannedStatement line : plan.statements()) {
            String when = line.perDay() == null
                    ? "now and then, to look back"
                    : line.schedule() + ", " + Numbers.format(line.perDay()) + " a day";
            terminal.print("-- " + plan.source() + ", " + when + ": " + named(line.monitors()));
            (line.sql() + ";").lines().forEach(terminal::print);
            terminal.print("");
        }
        terminal.print("-- " + plan.source() + ": " + Numbers.format(plan.statementsPerDay()) + " statements a day");
        if (plan.warehouse() != null) {
            print(plan.warehouse(), terminal);
        }
        SourcePlan.Saving saving = plan.ifUnchanged();
        if (saving != null) {
            terminal.print("-- Unchanged tables are not read. On a day when those of " + named(saving.monitors())
                    + " load once: "
                    + Numbers.format(saving.statementsPerDay()) + " statements"
                    + (saving.perDay() == null ? "" : ", and awake for " + spelled(saving.perDay())) + ".");
        }
        if (billed != null) {
            print(billed, terminal);
        }
        terminal.print("");
    }

    private static void print(BytesEstimate billed, Terminal terminal) {
        terminal.print("-- BigQuery bills " + ByteSizes.format(billed.bytesPerDay()) + " ($" + billed.dollarsPerDay()
                + " on demand) a day, if every statement is sent.");
        billed.statements().stream()
                .limit(NAMED)
                .forEach(statement -> terminal.print("--   "
                        + ByteSizes.format(statement.bytesPerDay()) + " a day, " + ByteSizes.format(statement.bytes())
                        + " each time: " + named(statement.monitors())));
        billed.lookBacks().stream()
                .limit(NAMED)
                .forEach(statement -> terminal.print("--   and now and then " + ByteSizes.format(statement.bytes())
                        + ", to look back: " + named(statement.monitors())));
    }

    private static void print(SourcePlan.Warehouse warehouse, Terminal terminal) {
        terminal.print(
                "-- The warehouse is awake for " + spelled(warehouse.perDay()) + " a day, if nothing else uses it.");
        warehouse
                .keptAwakeBy()
                .forEach(waker -> terminal.print("--   " + waker.schedule() + ", alone " + spelled(waker.alone()) + ": "
                        + named(waker.monitors())));
        SourcePlan.Advice advice = warehouse.advice();
        if (advice != null) {
            terminal.print("-- With `every: " + advice.every() + "` for " + named(advice.monitors()) + ", it would be "
                    + spelled(advice.perDay()) + ".");
        }
    }

    private static String spelled(SourcePlan.Cost cost) {
        return Numbers.format(cost.hours()) + " h (" + Numbers.format(cost.credits()) + " credits)";
    }

    private static String named(List<String> monitors) {
        return Words.listed(monitors, NAMED);
    }
}
