package dev.belfry.engine.querying.source.catalog;

import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Names;
import dev.belfry.rules.sql.Syntax;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A source's own database and default schema. Either is null if it has none. */
public record Namespace(@Nullable String database, @Nullable String schema) {
    /** What it most likely is, for those who must not ask the source. */
    public static Namespace usualOf(SourceConfig source) {
        return switch (source.syntax()) {
            case POSTGRES -> new Namespace(null, "public");
            case DUCKDB -> new Namespace("memory", "main");
            case SNOWFLAKE ->
                source.connection().get() instanceof SourceConfig.Snowflake account
                        ? new Namespace(
                                stored(account.database()),
                                Objects.requireNonNullElse(stored(account.schema()), "PUBLIC"))
                        : new Namespace(null, null);
            default -> new Namespace(null, null);
        };
    }

    private static @Nullable String stored(@Nullable String typed) {
        return typed == null ? null : Names.tableId(Syntax.SNOWFLAKE, typed).name();
    }

    /** The one id of a table: it has its schema, and its database only if that is not the source's own. */
    public TableId resolve(TableId table) {
        String named = table.database();
        return new TableId(
                named == null || named.equalsIgnoreCase(database) ? null : named,
                table.schema() == null ? schema : table.schema(),
                table.name());
    }
}
