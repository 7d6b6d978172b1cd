package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.typing.DuckDbStatements;

/** What the store holds for one table. The store is a database of its own, which the daemon keeps on disk. */
record StoreNames(String table) {
    static final String CATALOG = "belfry_files";

    /** The column of {@link #view} that has the id of each row's file. */
    static final String FILE_ID = "belfry_file";

    String rows() {
        return named("rows");
    }

    /** Each file's {@code id} and {@code name}, and the {@code state} that says how far it has been read. */
    String files() {
        return named("files");
    }

    String view() {
        return named("view");
    }

    /** The same, for statements that multiply. */
    String productView() {
        return named("product view");
    }

    /** The SELECT that monitors read. */
    String select(boolean withFileName, boolean forProducts) {
        String view = forProducts ? productView() : view();
        return withFileName
                ? "SELECT r.* EXCLUDE (%1$s), f.name AS _file FROM %2$s r LEFT JOIN %3$s f ON f.id = r.%1$s"
                        .formatted(FILE_ID, view, files())
                : "SELECT * EXCLUDE (" + FILE_ID + ") FROM " + view;
    }

    private String named(String kind) {
        return CATALOG + "." + DuckDbStatements.name(kind + " of " + table);
    }
}
