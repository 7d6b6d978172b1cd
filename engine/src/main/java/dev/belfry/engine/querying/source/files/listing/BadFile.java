package dev.belfry.engine.querying.source.files.listing;

import java.io.IOException;

/** A file that cannot be read as a table. The message names the cause and the fix. */
public final class BadFile extends IOException {
    public BadFile(String message) {
        super(message);
    }
}
