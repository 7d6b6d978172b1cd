package dev.belfry.rules.java;

import java.time.Instant;

/** What became of a piece of code. */
sealed interface Prepared {
    RowPredicate predicate();

    record Refused(String cause) implements Prepared {
        @Override
        public RowPredicate predicate() {
            throw new PredicateException(cause);
        }
    }

    /** Gives each row a fresh budget, and every failure one type. */
    record Ready(RowPredicate code) implements Prepared, RowPredicate {
        @Override
        public RowPredicate predicate() {
            return this;
        }

        @Override
        public boolean test(Row row, Instant now) {
            Budget.current().renew();
            try {
                return code.test(row, now);
            } catch (PredicateException e) {
                throw e;
            } catch (StackOverflowError e) {
                throw new PredicateException(
                        "the Java predicate ran out of stack; in a regular expression, write [ab]* for (a|b)*");
            } catch (Exception | LinkageError | AssertionError e) {
                // A plugin in Kotlin or Scala throws checked exceptions without declaring them.
                throw new PredicateException("the Java predicate failed: " + e, e);
            }
        }
    }
}
