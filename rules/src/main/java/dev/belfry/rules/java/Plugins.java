package dev.belfry.rules.java;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Predicates in the operator's jars. They are trusted, so no allow-list applies. */
final class Plugins {
    private final Path folder;
    private @Nullable ClassLoader jars;

    Plugins(Path folder) {
        this.folder = folder;
    }

    synchronized Prepared load(String name) {
        try {
            Class<?> type = Class.forName(name, false, jars());
            if (!RowPredicate.class.isAssignableFrom(type)) {
                return new Prepared.Refused(name + " does not implement " + RowPredicate.class.getName());
            }
            RowPredicate plugin =
                    instantiate(type.asSubclass(RowPredicate.class).getConstructor());
            return new Prepared.Ready(new WatchedPlugin(name, plugin, InstantSource.system()));
        } catch (ClassNotFoundException e) {
            return new Prepared.Refused("no jar in " + folder + " has the class " + name + "; jars are read at start");
        } catch (NoSuchMethodException e) {
            return new Prepared.Refused(name + " must be a public class with a public constructor without arguments");
        } catch (TimeoutException e) {
            return new Prepared.Refused("cannot load " + name + ": its constructor ran for over "
                    + WatchedPlugin.PATIENCE.toSeconds() + "s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PredicateException("the loading of " + name + " was cancelled", e);
        } catch (ExecutionException | LinkageError | IOException e) {
            return new Prepared.Refused("cannot load " + name + ": " + rootCause(e));
        }
    }

    /** On a thread of its own, so that one which hangs cannot stop rules from loading. */
    private static RowPredicate instantiate(Constructor<? extends RowPredicate> constructor)
            throws ExecutionException, InterruptedException, TimeoutException {
        FutureTask<RowPredicate> made = new FutureTask<>(constructor::newInstance);
        Thread thread = new Thread(made, "plugin-constructor");
        thread.setDaemon(true);
        thread.start();
        return made.get(WatchedPlugin.PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
    }

    private static Throwable rootCause(Throwable failure) {
        return failure.getCause() == null ? failure : rootCause(failure.getCause());
    }

    private ClassLoader jars() throws IOException {
        if (jars == null) {
            jars = Jars.in(folder, RowPredicate.class.getClassLoader());
        }
        return jars;
    }
}
