package dev.belfry.rules.read.which;

import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.java.NamedColumns;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Named;
import dev.belfry.rules.model.TableGlobs;
import dev.belfry.rules.model.TableId;
import dev.belfry.rules.model.Which;
import dev.belfry.rules.sql.ColumnMentions;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.text.Globs;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads the keys {@code tables} and {@code except}. */
public final class TableChoice {
    /** dbt builds a model under these names, and then swaps it in. */
    private static final List<TableId> TRANSIENT = List.of(TableId.of("*__dbt_tmp*"), TableId.of("*__dbt_backup"));

    private static final Type<List<TableId>> GLOBS =
            TEXT.map(TableChoice::glob).list().atMost(Globs.MAX_LISTED);

    public static final Shape SHAPE = new Shape(SourceChoice.SHAPE);
    public static final Field<List<TableId>> TABLES = SHAPE.optional(
            "tables",
            GLOBS.where(globs -> !globs.isEmpty(), "name at least one glob, such as \"raw.*\""),
            "globs over schema.table or database.schema.table, in place of table");
    public static final Field<List<TableId>> EXCEPT =
            SHAPE.optional("except", GLOBS, "globs of the tables to leave out");

    private TableChoice() {}

    public static TableGlobs globs(Fields which) {
        return new TableGlobs(
                which.need(TABLES),
                Stream.concat(which.or(EXCEPT, List.of()).stream(), TRANSIENT.stream())
                        .toList());
    }

    /** @param sample the monitor as it would be for any one table */
    public static Family.Tables rows(TableGlobs globs, Monitor sample, Syntax syntax) {
        Which which = sample.which();
        List<String> sql = new ArrayList<>(
                Stream.of(which.time(), which.where()).filter(Objects::nonNull).toList());
        which.by().stream().map(Named::sql).forEach(sql::add);
        sample.what().withSql(piece -> {
            sql.add(piece);
            return piece;
        });
        Set<String> names = new TreeSet<>();
        sql.forEach(piece -> names.addAll(ColumnMentions.in(syntax, piece)));
        if (sample.what().code() instanceof JavaCode.Expression java) {
            NamedColumns.in(java.source()).orElse(Set.of()).forEach(name -> names.add(syntax.fold(name)));
        }
        return new Family.Tables(sample.source(), globs, List.copyOf(names));
    }

    private static TableId glob(String typed) {
        String text = typed.strip().replace('`', '"');
        if (!text.matches("(\"([^\"]|\"\")++\"|[^.\"]++)(\\.(\"([^\"]|\"\")++\"|[^.\"]++)){0,2}")) {
            throw new IllegalArgumentException("\"" + typed
                    + "\" is not a glob over tables; write schema.table or database.schema.table, as in \"raw.*\"");
        }
        return TableId.parse(text);
    }
}
