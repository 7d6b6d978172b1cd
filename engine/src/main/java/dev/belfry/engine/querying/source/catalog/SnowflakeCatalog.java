package dev.belfry.engine.querying.source.catalog;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.engine.querying.source.catalog.SnowflakeShow.Listed;
import dev.belfry.engine.support.Lists;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.sql.Syntax;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Except in {@link #loads}, it uses only SHOW and {@code SYSTEM$LAST_CHANGE_COMMIT_TIME}, which need no warehouse. */
final class SnowflakeCatalog implements Catalog {
    private static final int TOKENS_PER_STATEMENT = 200;

    /** A larger schema may have too many columns for one SHOW, so they are not read at each listing. */
    private static final int TABLES_IN_SMALL_SCHEMA = 200;

    private static final Duration ASKED_AGAIN = Duration.ofHours(1);

    private static final String DML_HISTORY = """
            SELECT database_name, schema_name, table_name, end_time, rows_added, rows_removed
            FROM snowflake.account_usage.table_dml_history WHERE start_time >= %s AND table_name IN (%s)""";

    private final Source source;
    private final SnowflakeShow show;

    /** Tables whose token was refused, by id and time of creation. Finding them in a batch takes many statements. */
    private final Map<String, Instant> refused = new ConcurrentHashMap<>();

    private volatile @Nullable Namespace namespace;

    SnowflakeCatalog(Source source) {
        this.source = source;
        this.show = new SnowflakeShow(source);
    }

    @Override
    public Namespace namespace() {
        Namespace known = namespace;
        // A database that the role cannot use yet is null, and may come later.
        if (known == null || known.database() == null) {
            known = CatalogSql.namespace(source, "SELECT CURRENT_DATABASE(), CURRENT_SCHEMA()");
            namespace = known;
        }
        return known;
    }

    @Override
    public List<CatalogTable> tables(TableGlobs globs) {
        String own = namespace().database();
        if (own == null && globs.included().stream().anyMatch(glob -> glob.database() == null)) {
            throw new SourceException(
                    SourceException.Kind.STATEMENT,
                    "the source has no database that its role can use; set one, or write database.schema.table");
        }
        List<String> databases = globs.included().stream().allMatch(glob -> glob.database() == null)
                ? List.of(Objects.requireNonNull(own))
                : show.databases();
        List<Listed> listed = new ArrayList<>();
        for (String database : databases) {
            if (globs.reachesDatabase(database, own)) {
                listed.addAll(show.objects(database, schema -> globs.reachesSchema(database, schema, own)));
            }
        }
        return described(listed, id -> globs.matches(id, own));
    }

    @Override
    public Absence absence(TableId table) {
        return Absence.DROPPED_OR_FORBIDDEN;
    }

    @Override
    public Map<TableId, List<CatalogColumn>> columns(List<CatalogTable> tables) {
        Map<TableId, List<CatalogColumn>> columns = new HashMap<>();
        tables.stream()
                .map(table -> qualified(table.id()))
                .collect(Collectors.groupingBy(SnowflakeCatalog::schemaOf))
                .forEach((schema, ids) -> show.columns(schema, ids)
                        .forEach((id, own) -> columns.put(namespace().resolve(id), own)));
        return columns;
    }

    @Override
    public Map<TableId, ChangeToken> tokens(Collection<TableId> tables) {
        Map<TableId, List<TableId>> wanted = Lists.grouped(tables, namespace()::resolve);
        List<TableId> named = wanted.keySet().stream()
                .map(this::qualified)
                .filter(id -> id.database() != null && id.schema() != null)
                .toList();
        List<Listed> listed = new ArrayList<>();
        Lists.grouped(named, id -> Objects.requireNonNull(id.database()))
                .forEach((database, ids) -> listed.addAll(show.objects(
                        database, schema -> ids.stream().anyMatch(id -> schema.equals(id.schema())))));
        Map<TableId, ChangeToken> tokens = new HashMap<>();
        for (CatalogTable table : described(listed, wanted::containsKey)) {
            ChangeToken token = table.token();
            if (token != null) {
                Objects.requireNonNull(wanted.get(table.id())).forEach(asGiven -> tokens.put(asGiven, token));
            }
        }
        return tokens;
    }

    @Override
    public Optional<Duration> tokenDelay() {
        return Optional.of(Duration.ZERO);
    }

    /** An hour's writes are put at its end, so that no load is expected sooner than it has come. */
    @Override
    public Map<TableId, List<Load>> loads(List<TableId> tables, Instant since) {
        Set<TableId> wanted = Set.copyOf(tables);
        String names = CatalogSql.literals(source, tables.stream().map(TableId::name));
        Namespace own = namespace();
        Map<TableId, List<Load>> loads = new HashMap<>();
        source.query(DML_HISTORY.formatted(source.dialect().literal(since), names), MAX_COLUMNS, row -> {
            TableId id = own.resolve(new TableId(row.text(0), row.text(1), CatalogSql.text(row, 2)));
            if (wanted.contains(id) && row.value(3) instanceof Instant end) {
                loads.computeIfAbsent(id, unused -> new ArrayList<>())
                        .add(new Load(end.minusSeconds(1), CatalogSql.count(row, 4), CatalogSql.count(row, 5)));
            }
        });
        return loads;
    }

    private List<CatalogTable> described(List<Listed> all, Predicate<TableId> isWanted) {
        Namespace own = namespace();
        Instant now = Instant.now();
        refused.values().removeIf(at -> at.plus(ASKED_AGAIN).isBefore(now));
        Map<TableId, Long> perSchema =
                all.stream().collect(Collectors.groupingBy(table -> schemaOf(table.id()), Collectors.counting()));
        List<Listed> wanted = all.stream()
                .filter(table -> isWanted.test(own.resolve(table.id())))
                .toList();
        Map<TableId, Long> commits = new HashMap<>();
        List<Listed> asked = wanted.stream()
                .filter(table -> table.rows() != null && !refused.containsKey(table.identity()))
                .toList();
        for (List<Listed> chunk : Lists.chunks(asked, TOKENS_PER_STATEMENT)) {
            CatalogSql.readSeparatingRefused(
                    chunk, some -> readCommits(some, commits), table -> refused.put(table.identity(), now));
        }
        List<CatalogTable> tables = new ArrayList<>();
        for (Listed table : wanted) {
            Long commit = commits.get(table.id());
            boolean small = perSchema.getOrDefault(schemaOf(table.id()), 0L) <= TABLES_IN_SMALL_SCHEMA;
            tables.add(new CatalogTable(
                    own.resolve(table.id()),
                    !refused.containsKey(table.identity()),
                    table.rows(),
                    commit == null ? null : new ChangeToken(table.created(), commit, String.valueOf(table.rows())),
                    small ? null : table.created() + " " + now.getEpochSecond() / ASKED_AGAIN.toSeconds(),
                    null));
        }
        return tables;
    }

    /** The function is sent bare, since inside a query of rows it may need a warehouse. */
    private void readCommits(List<Listed> tables, Map<TableId, Long> commits) {
        String sql = tables.stream()
                .map(table -> Syntax.SNOWFLAKE.literal(table.id().spelled(Syntax.SNOWFLAKE::quote)))
                .collect(Collectors.joining(
                        "), SYSTEM$LAST_CHANGE_COMMIT_TIME(", "SELECT SYSTEM$LAST_CHANGE_COMMIT_TIME(", ")"));
        source.query(sql, 1, row -> {
            for (int i = 0; i < tables.size(); i++) {
                Long commit = CatalogSql.number(row, i);
                if (commit != null) {
                    commits.put(tables.get(i).id(), commit);
                }
            }
        });
    }

    private TableId qualified(TableId id) {
        return id.database() == null ? new TableId(namespace().database(), id.schema(), id.name()) : id;
    }

    /** The names of the table's database and schema, as an id that can be quoted. */
    private static TableId schemaOf(TableId table) {
        return TableId.of(table.parts().subList(0, 2));
    }
}
