package dev.belfry.engine.querying.source.files;

import java.io.IOException;

/** A file that cannot be read as a table. The message names the cause and the fix. */
final class BadFile extends IOException {
    BadFile(String message) {
        super(message);
    }
}
