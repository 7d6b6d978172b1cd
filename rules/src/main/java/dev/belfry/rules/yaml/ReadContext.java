package dev.belfry.rules.yaml;

import dev.belfry.rules.model.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects the mistakes in what is being read, and says what its variables stand for. */
public final class ReadContext {
    public interface Resolver {
        /** The text with its variables filled, or null if one of them has no value yet. */
        @Nullable
        String resolve(Node.Scalar scalar);
    }

    /** Gives up on a value whose mistake is already reported, or whose variables have no value yet. */
    public static final class Abandoned extends RuntimeException {
        public Abandoned() {
            super(null, null, false, false);
        }
    }

    private final Collection<Problem> problems;
    private final Resolver resolver;

    /** Takes all text as it is. */
    public ReadContext(Collection<Problem> problems) {
        this(problems, Node.Scalar::text);
    }

    public ReadContext(Collection<Problem> problems, Resolver resolver) {
        this.problems = problems;
        this.resolver = resolver;
    }

    public ReadContext resolving(Resolver other) {
        return new ReadContext(problems, other);
    }

    public String text(Node.Scalar scalar) {
        return need(resolver.resolve(scalar));
    }

    public void error(Place at, String cause) {
        problems.add(at.error(cause));
    }

    public void warn(Place at, String cause) {
        problems.add(at.warning(cause));
    }

    public Abandoned fail(Place at, String cause) {
        return fail(at.error(cause));
    }

    public Abandoned fail(Problem problem) {
        problems.add(problem);
        return new Abandoned();
    }

    /** Null if the step gives up. The message of an {@link IllegalArgumentException} is a mistake at the place. */
    public <T> @Nullable T attempt(Place at, Supplier<@Nullable T> step) {
        try {
            return step.get();
        } catch (IllegalArgumentException e) {
            error(at, String.valueOf(e.getMessage()));
            return null;
        } catch (Abandoned e) {
            return null;
        }
    }

    /** Runs a check whose failure does not stop the others. */
    public void check(Place at, Runnable check) {
        attempt(at, () -> {
            check.run();
            return true;
        });
    }

    /** Tries every item before it gives up, so that each mistake is reported. */
    public static <A, B> List<B> each(Collection<A> items, Function<A, @Nullable B> attempt) {
        List<B> results = new ArrayList<>(items.size());
        for (A item : items) {
            B result = attempt.apply(item);
            if (result != null) {
                results.add(result);
            }
        }
        return need(results.size() == items.size() ? List.copyOf(results) : null);
    }

    /** The result of an attempt. If that gave up, so does the current one. */
    public static <T> T need(@Nullable T attempted) {
        if (attempted == null) {
            throw new Abandoned();
        }
        return attempted;
    }
}
