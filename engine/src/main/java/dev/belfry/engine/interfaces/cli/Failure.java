package dev.belfry.engine.interfaces.cli;

import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.querying.source.SourceException;
import dev.belfry.rules.model.ProblemsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What to say, and how to exit, when a command throws. */
record Failure(Exit exit, String message) {
    private static final Logger LOG = LoggerFactory.getLogger(Failure.class);

    static Failure of(Throwable thrown) {
        LOG.debug("The command failed", thrown);
        String message = Objects.toString(thrown.getMessage(), thrown.toString());
        if (thrown instanceof ProblemsException) {
            return new Failure(Exit.BAD_USAGE, message);
        } else if (thrown instanceof CommandException stopped) {
            return said(stopped.exit(), message);
        } else if (thrown instanceof UncheckedIOException || thrown instanceof CompletionException) {
            return of(Objects.requireNonNull(thrown.getCause()));
        } else if (thrown instanceof NoSuchFileException) {
            return said(Exit.BAD_USAGE, message + ": no such file or folder");
        } else if (thrown instanceof AccessDeniedException) {
            return said(Exit.BAD_USAGE, message + ": permission denied");
        } else if (thrown instanceof SourceException
                || thrown instanceof StoreException
                || thrown instanceof IOException) {
            return said(Exit.FAILED, message);
        } else if (thrown instanceof OutOfMemoryError) {
            return said(Exit.FAILED, "out of memory; allow more, as in BELFRY_JAVA_OPTS=-Xmx4g");
        }
        return said(Exit.FAILED, "unexpected " + thrown + "; --log-level debug shows where");
    }

    private static Failure said(Exit exit, String message) {
        return new Failure(exit, "belfry: " + message);
    }
}
