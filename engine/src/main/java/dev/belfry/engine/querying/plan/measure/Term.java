package dev.belfry.engine.querying.plan.measure;

import java.math.BigDecimal;
import java.util.List;

/** A measure, or a part of it, as a tree. */
sealed interface Term {
    /** Whether it is a count or a sum, which may be scaled, rounded or added to others. Over no rows, that is 0. */
    boolean isTotal();

    /** Whether it has no aggregate in it. */
    boolean isConstant();

    private static boolean addsUp(List<Term> terms) {
        return terms.stream().anyMatch(Term::isTotal)
                && terms.stream()
                        .allMatch(term -> term.isTotal()
                                || (term instanceof Literal literal
                                        && literal.value().signum() == 0));
    }

    record Aggregate(Call call) implements Term {
        @Override
        public boolean isTotal() {
            return call.counts() || call.function().equals("sum");
        }

        @Override
        public boolean isConstant() {
            return false;
        }
    }

    record Literal(BigDecimal value) implements Term {
        @Override
        public boolean isTotal() {
            return false;
        }

        @Override
        public boolean isConstant() {
            return true;
        }
    }

    /** @param operator one of {@code + - * /} */
    record Operation(char operator, Term left, Term right) implements Term {
        @Override
        public boolean isTotal() {
            return switch (operator) {
                case '/' -> left.isTotal() && right.isConstant();
                case '*' ->
                    left.isTotal() ? right.isConstant() || right.isTotal() : left.isConstant() && right.isTotal();
                default -> addsUp(List.of(left, right));
            };
        }

        @Override
        public boolean isConstant() {
            return left.isConstant() && right.isConstant();
        }
    }

    /** @param type in lower case, without spaces */
    record Cast(Term value, String type) implements Term {
        @Override
        public boolean isTotal() {
            return value.isTotal();
        }

        @Override
        public boolean isConstant() {
            return value.isConstant();
        }
    }

    /** @param arguments at least one */
    record Applied(String function, List<Term> arguments) implements Term {
        @Override
        public boolean isTotal() {
            return switch (function) {
                case "coalesce", "ifnull", "nvl", "zeroifnull", "greatest", "least" -> addsUp(arguments);
                case "round", "trunc", "truncate", "floor", "ceil", "ceiling", "abs", "div", "div0", "safe_divide" ->
                    arguments.get(0).isTotal() && arguments.stream().skip(1).allMatch(Term::isConstant);
                default -> false;
            };
        }

        @Override
        public boolean isConstant() {
            return arguments.stream().allMatch(Term::isConstant);
        }
    }
}
