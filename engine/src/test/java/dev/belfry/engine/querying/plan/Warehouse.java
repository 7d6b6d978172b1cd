package dev.belfry.engine.querying.plan;

import static dev.belfry.engine.querying.source.TestSources.writable;

import dev.belfry.engine.querying.plan.read.Readers;
import dev.belfry.engine.querying.plan.read.Readings;
import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.TestSources;
import dev.belfry.engine.querying.source.databases.Sources;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.java.JavaPredicates;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** A real database called "db", readings from it, and a record of the statements that they send. */
public final class Warehouse implements AutoCloseable {
    public enum Kind {
        DUCKDB,
        POSTGRES
    }

    public final Config config;
    public final Sources sources;
    public final JavaPredicates java = new JavaPredicates(Path.of("plugins"));
    public final Readings readings;

    /** A refused statement is tried again in parts, so the results alone would not show it. */
    public final List<String> refusals = new CopyOnWriteArrayList<>();

    private final List<Statement> sent = new CopyOnWriteArrayList<>();

    public Warehouse(Kind kind, String setUp) {
        this(writable(
                kind == Kind.DUCKDB ? TestSources.duckdbConfig("db", setUp) : TestSources.postgresConfig("db", setUp)));
    }

    public Warehouse(SourceConfig source) {
        this(Path.of("."), source);
    }

    public Warehouse(Path home, SourceConfig source) {
        config = TestSources.config(home, Set.of(), source);
        sources = new Sources(config);
        readings = new Readings(sources, Readers.of(java), (target, statement, eachRow) -> {
            sent.add(statement);
            try {
                return Statement.Runner.REAL.run(target, statement, eachRow);
            } catch (SourceException e) {
                refusals.add(e.getMessage() + " in " + statement.sql());
                throw e;
            }
        });
    }

    public Source source() {
        return sources.get("db");
    }

    public void execute(String sql) {
        source().execute(sql);
    }

    /** The statements since the last call. */
    public List<Statement> sent() {
        List<Statement> all = List.copyOf(sent);
        sent.clear();
        return all;
    }

    /** The SQL since the last call that scanned anything. */
    public List<String> scans() {
        return sent().stream()
                .filter(statement -> statement.purpose() != Statement.Purpose.DESCRIBE)
                .map(Statement::sql)
                .toList();
    }

    @Override
    public void close() {
        sources.close();
    }
}
