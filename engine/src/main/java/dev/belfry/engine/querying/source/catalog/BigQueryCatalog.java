package dev.belfry.engine.querying.source.catalog;

import com.google.api.client.http.HttpResponseException;
import com.google.api.services.bigquery.model.DatasetList;
import com.google.api.services.bigquery.model.Streamingbuffer;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableList;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.bigquery.BigQueryRows;
import dev.belfry.engine.querying.source.bigquery.BigQuerySource;
import dev.belfry.engine.support.Lists;
import dev.belfry.engine.support.SideBySide;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks BigQuery's API, since that is free and each query of INFORMATION_SCHEMA is billed. A project is a database. */
record BigQueryCatalog(BigQuerySource source) implements Catalog {
    private static final long PAGE = 1000;
    private static final int AT_ONCE = 8;

    /** These hold their own rows. */
    private static final Set<String> STORED = Set.of("TABLE", "SNAPSHOT", "MATERIALIZED_VIEW");

    @Override
    public Namespace namespace() {
        return new Namespace(source.settings().project(), source.settings().dataset());
    }

    @Override
    public List<CatalogTable> tables(TableGlobs globs) {
        String own = source.settings().project();
        List<TableId> listed = new ArrayList<>();
        for (String project : projects(globs, own)) {
            for (String dataset : datasets(project)) {
                if (globs.reachesSchema(project, dataset, own)) {
                    names(project, dataset).stream()
                            .map(name -> namespace().resolve(new TableId(project, dataset, name)))
                            .filter(id -> globs.matches(id, own))
                            .forEach(listed::add);
                }
            }
        }
        if (listed.size() > MAX_TABLES) {
            throw new SourceException(SourceException.Kind.STATEMENT, "the globs match more than 100,000 tables");
        }
        Map<TableId, CatalogTable> tables = new ConcurrentHashMap<>();
        describe(listed, (id, table) -> tables.put(id, described(id, table)));
        return listed.stream().map(tables::get).filter(Objects::nonNull).toList();
    }

    @Override
    public Map<TableId, List<CatalogColumn>> columns(List<CatalogTable> tables) {
        Map<TableId, List<CatalogColumn>> columns = new ConcurrentHashMap<>();
        describe(tables.stream().map(CatalogTable::id).toList(), (id, table) -> {
            if (table != null) {
                columns.put(id, columnsOf(table));
            }
        });
        return columns;
    }

    /** Streamed rows can be read before they move a table's time of change, and a materialized view reads its tables too. */
    @Override
    public Map<TableId, ChangeToken> tokens(Collection<TableId> tables) {
        Map<TableId, ChangeToken> tokens = new ConcurrentHashMap<>();
        List<TableId> named = tables.stream()
                .filter(id -> namespace().resolve(id).schema() != null)
                .toList();
        describe(named, (id, table) -> {
            if (table != null && "TABLE".equals(table.getType()) && table.getStreamingBuffer() == null) {
                tokens.put(id, token(table));
            }
        });
        return tokens;
    }

    @Override
    public Optional<Duration> tokenDelay() {
        return Optional.of(Duration.ZERO);
    }

    private static CatalogTable described(TableId id, @Nullable Table table) {
        if (table == null) {
            return CatalogTable.unreadable(id);
        }
        String definition = String.valueOf(columnsOf(table).toString().hashCode());
        return STORED.contains(table.getType())
                ? new CatalogTable(
                        id, true, number(table.getNumRows()) + streamed(table), token(table), definition, null)
                : new CatalogTable(id, true, null, null, definition, null);
    }

    private static ChangeToken token(Table table) {
        return new ChangeToken(
                table.getCreationTime() + " " + streamed(table), number(table.getLastModifiedTime()), "");
    }

    private static long streamed(Table table) {
        Streamingbuffer buffer = table.getStreamingBuffer();
        return buffer == null ? 0 : number(buffer.getEstimatedRows());
    }

    private static long number(@Nullable BigInteger number) {
        return number == null ? 0 : number.longValue();
    }

    private static List<CatalogColumn> columnsOf(Table table) {
        return table.getSchema() == null
                ? List.of()
                : BigQueryRows.columns(table.getSchema()).stream()
                        .map(column -> new CatalogColumn(column.name(), column.type()))
                        .toList();
    }

    /** Another project is reached only by its whole name, since one account may see thousands. */
    private static List<String> projects(TableGlobs globs, String own) {
        return Stream.concat(
                        Stream.of(own).filter(project -> globs.reachesDatabase(project, own)),
                        globs.included().stream()
                                .map(TableId::database)
                                .filter(project ->
                                        project != null && !project.contains("*") && !project.equalsIgnoreCase(own)))
                .distinct()
                .toList();
    }

    private List<String> datasets(String project) {
        return source.ask(api -> {
            List<String> names = new ArrayList<>();
            String token = null;
            do {
                DatasetList page = api.datasets()
                        .list(project)
                        .setMaxResults(PAGE)
                        .setPageToken(token)
                        .execute();
                Objects.requireNonNullElse(page.getDatasets(), List.<DatasetList.Datasets>of())
                        .forEach(dataset ->
                                names.add(dataset.getDatasetReference().getDatasetId()));
                token = page.getNextPageToken();
            } while (token != null);
            return names;
        });
    }

    private List<String> names(String project, String dataset) {
        return source.ask(api -> {
            List<String> names = new ArrayList<>();
            String token = null;
            do {
                TableList page = api.tables()
                        .list(project, dataset)
                        .setMaxResults(PAGE)
                        .setPageToken(token)
                        .execute();
                Objects.requireNonNullElse(page.getTables(), List.<TableList.Tables>of())
                        .forEach(table -> names.add(table.getTableReference().getTableId()));
                token = page.getNextPageToken();
            } while (token != null);
            return names;
        });
    }

    /** @param found is called from several threads, with null for a table that is forbidden, and not for one that is gone */
    private void describe(List<TableId> tables, BiConsumer<TableId, @Nullable Table> found) {
        SideBySide.map(Lists.chunks(tables, tables.size() / AT_ONCE + 1), share -> {
            share.forEach(id -> describe(id, found));
            return share;
        });
    }

    private void describe(TableId id, BiConsumer<TableId, @Nullable Table> found) {
        TableId full = namespace().resolve(id);
        String project =
                Objects.requireNonNullElse(full.database(), source.settings().project());
        source.ask(api -> {
            try {
                var request = api.tables().get(project, full.schema(), full.name());
                found.accept(id, request.setPrettyPrint(false).execute());
            } catch (HttpResponseException e) {
                if (String.valueOf(e.getContent()).contains("accessDenied")) {
                    found.accept(id, null);
                } else if (e.getStatusCode() != 404) {
                    throw e;
                }
            }
            return true;
        });
    }
}
