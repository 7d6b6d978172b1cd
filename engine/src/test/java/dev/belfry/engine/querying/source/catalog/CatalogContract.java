package dev.belfry.engine.querying.source.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.engine.querying.source.Source;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What every catalog does. Each test makes a schema of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class CatalogContract {
    protected abstract Source source();

    /** Runs one statement that may write. */
    protected abstract void execute(String sql) throws Exception;

    protected Catalog catalog() {
        return Catalogs.of(source()).orElseThrow();
    }

    @Test
    void listsWhatTheGlobsMatchInAnyLetterCase() throws Exception {
        create("listed", "orders", "tmp_orders");
        create("unlisted", "orders");
        execute("CREATE VIEW " + sql("listed", "recent") + " AS SELECT * FROM " + sql("listed", "orders"));

        List<CatalogTable> tables = catalog().tables(TableGlobs.of(List.of("LISTED.*"), List.of("*.tmp_*")));

        assertThat(tables)
                .extracting(table -> table.id() + " " + (table.rows() == null ? "VIEW " : "TABLE ") + table.readable())
                .containsExactlyInAnyOrder("listed.orders TABLE true", "listed.recent VIEW true");
        assertThat(catalog().columns(tables).get(TableId.of("listed", "recent")))
                .hasSize(2);
        assertThat(catalog().tables(TableGlobs.of(List.of("nowhere.*"), List.of())))
                .isEmpty();
    }

    @Test
    void oddNamesWork() throws Exception {
        List<String> names = List.of("Mixed Case", "it's", "a.b", "say \"hi\"", "ünï");
        create("Odd Names", names.toArray(String[]::new));

        List<CatalogTable> tables = catalog().tables(TableGlobs.of(List.of("odd names.*"), List.of()));

        assertThat(tables).extracting(table -> table.id().name()).containsExactlyInAnyOrderElementsOf(names);
        assertThat(catalog().columns(tables)).hasSize(names.size());
    }

    @Test
    void aChangeOfColumnsShowsInThemAndInTheDefinition() throws Exception {
        create("shaped", "t");
        CatalogTable before = only("shaped");
        assertThat(columns(before)).extracting(CatalogColumn::name).containsExactly("id", "amount");
        assertThat(columns(before).get(1).type()).containsPattern("(?i)(numeric|decimal|number)\\(10, ?2\\)");

        execute("ALTER TABLE " + sql("shaped", "t") + " DROP COLUMN " + quote("amount"));

        CatalogTable after = only("shaped");
        assertThat(columns(after)).extracting(CatalogColumn::name).containsExactly("id");
        assertThat(after.definition() == null || !after.definition().equals(before.definition()))
                .isTrue();
    }

    @Test
    void aWriteShowsInTheRowsAndTheTokens() throws Exception {
        create("written", "t");
        CatalogTable before = only("written");
        Map<TableId, ChangeToken> tokens = catalog().tokens(List.of(before.id()));
        assertThat(catalog().tokens(List.of(before.id()))).isEqualTo(tokens);

        execute("INSERT INTO " + sql("written", "t") + " VALUES (1, 1), (2, 2), (3, 3)");

        await().atMost(Duration.ofSeconds(30))
                .until(() -> Objects.equals(only("written").rows(), 3L));
        ChangeToken token = only("written").token();
        assertThat(token == null || token.showsWriteSince(before.token())).isTrue();
        assertThat(tokens.isEmpty() || !catalog().tokens(List.of(before.id())).equals(tokens))
                .isTrue();
    }

    @Test
    void aViewOrAMissingTableHasNoToken() throws Exception {
        create("viewed", "t");
        execute("CREATE VIEW " + sql("viewed", "v") + " AS SELECT * FROM " + sql("viewed", "t"));
        assertThat(catalog().tokens(List.of(TableId.of("viewed", "v"), TableId.of("viewed", "gone"))))
                .isEmpty();
    }

    @Test
    void aDroppedTableIsNotTakenForAForbiddenOne() throws Exception {
        create("dropped", "t");
        execute("DROP TABLE " + sql("dropped", "t"));

        assertThat(catalog().absence(TableId.of("dropped", "t"))).isNotEqualTo(Catalog.Absence.FORBIDDEN);
    }

    protected CatalogTable only(String schema) {
        List<CatalogTable> tables = catalog().tables(TableGlobs.of(List.of(schema + ".*"), List.of()));
        assertThat(tables).hasSize(1);
        return tables.get(0);
    }

    private List<CatalogColumn> columns(CatalogTable table) {
        return catalog().columns(List.of(table)).get(table.id());
    }

    private void create(String schema, String... tables) throws Exception {
        execute("CREATE SCHEMA " + quote(schema));
        for (String table : tables) {
            execute("CREATE TABLE %s (%s INTEGER, %s DECIMAL(10, 2))"
                    .formatted(sql(schema, table), quote("id"), quote("amount")));
        }
    }

    private String sql(String schema, String table) {
        return TableId.of(schema, table).spelled(this::quote);
    }

    private String quote(String name) {
        return source().dialect().syntax().quote(name);
    }
}
