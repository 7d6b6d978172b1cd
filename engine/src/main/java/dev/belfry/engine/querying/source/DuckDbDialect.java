package dev.belfry.engine.querying.source;

import dev.belfry.rules.sql.Syntax;

final class DuckDbDialect extends AnsiDialect {
    @Override
    public Syntax syntax() {
        return Syntax.DUCKDB;
    }

    @Override
    public boolean hasIndexes() {
        return false;
    }

    @Override
    public String epochMicros(String time, Column.Kind kind) {
        return "epoch_us(" + cast(time, kind == Column.Kind.DATE ? Column.Kind.WALL_CLOCK : kind) + ")";
    }

    @Override
    String exactDivision() {
        return "//";
    }
}
