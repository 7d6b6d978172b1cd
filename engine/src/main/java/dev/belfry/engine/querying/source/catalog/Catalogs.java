package dev.belfry.engine.querying.source.catalog;

import dev.belfry.engine.querying.source.Source;
import java.util.Optional;

/** Which databases have a catalog that Belfry can read. */
public final class Catalogs {
    private Catalogs() {}

    /** Makes no connection. A catalog keeps nothing between calls. */
    public static Optional<Catalog> of(Source source) {
        return switch (source.dialect().syntax()) {
            case POSTGRES -> Optional.of(new PostgresCatalog(source));
            default -> Optional.empty();
        };
    }
}
