package dev.belfry.rules.java;

import dev.belfry.rules.model.JavaCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jdt.core.compiler.IProblem;
import org.eclipse.jdt.internal.compiler.CompilationResult;
import org.eclipse.jdt.internal.compiler.Compiler;
import org.eclipse.jdt.internal.compiler.DefaultErrorHandlingPolicies;
import org.eclipse.jdt.internal.compiler.batch.CompilationUnit;
import org.eclipse.jdt.internal.compiler.impl.CompilerOptions;
import org.eclipse.jdt.internal.compiler.problem.DefaultProblemFactory;

/** Compiles expressions in memory with ECJ, which needs no JDK. */
final class ExpressionCompiler {
    static final int MOST_CHARACTERS = 20_000;
    private static final int BATCH = 200;
    private static final String SOURCE = """
            import dev.belfry.rules.java.*; import java.math.*; import java.time.*; import java.time.temporal.*;
            import java.util.*; import java.util.regex.*; import java.util.stream.*;
            public final class %s implements RowPredicate { public boolean test(Row row, Instant now) { return (
            %s
            ); } }
            """;

    private ExpressionCompiler() {}

    static Map<JavaCode, Prepared> compile(Collection<JavaCode.Expression> expressions) {
        Map<JavaCode, Prepared> prepared = new LinkedHashMap<>();
        List<JavaCode.Expression> fitting = new ArrayList<>();
        for (JavaCode.Expression expression : expressions) {
            if (expression.source().length() > MOST_CHARACTERS) {
                prepared.put(expression, tooBig("is longer than " + MOST_CHARACTERS + " characters"));
            } else {
                fitting.add(expression);
            }
        }
        for (int from = 0; from < fitting.size(); from += BATCH) {
            compileInto(prepared, fitting.subList(from, Math.min(from + BATCH, fitting.size())));
        }
        return prepared;
    }

    private static void compileInto(Map<JavaCode, Prepared> prepared, List<JavaCode.Expression> batch) {
        CompilationUnit[] units = new CompilationUnit[batch.size()];
        Arrays.setAll(units, i -> unit("Expression" + i, batch.get(i)));
        Compiler compiler = new Compiler(
                new VisibleClasses(),
                DefaultErrorHandlingPolicies.proceedWithAllProblems(),
                options(),
                result -> prepared.put(batch.get(result.unitIndex), vetted(result)),
                new DefaultProblemFactory(Locale.ROOT));
        try {
            compiler.compile(units);
        } catch (StackOverflowError e) {
            if (batch.size() == 1) {
                prepared.put(batch.get(0), tooBig("is nested too deeply"));
            } else {
                batch.forEach(expression -> compileInto(prepared, List.of(expression)));
            }
        }
    }

    private static CompilationUnit unit(String name, JavaCode.Expression expression) {
        return new CompilationUnit(SOURCE.formatted(name, expression.source()).toCharArray(), name + ".java", "UTF-8");
    }

    private static CompilerOptions options() {
        return new CompilerOptions(Map.of(
                CompilerOptions.OPTION_Compliance,
                CompilerOptions.VERSION_17,
                CompilerOptions.OPTION_Source,
                CompilerOptions.VERSION_17,
                CompilerOptions.OPTION_TargetPlatform,
                CompilerOptions.VERSION_17,
                // With a StringBuilder, each step of a concatenation is charged to the budget.
                CompilerOptions.OPTION_UseStringConcatFactory,
                CompilerOptions.DISABLED,
                CompilerOptions.OPTION_ReportDeprecation,
                CompilerOptions.ERROR));
    }

    private static Prepared vetted(CompilationResult result) {
        if (result.hasErrors()) {
            return new Prepared.Refused("the Java expression does not compile: " + explained(result.getErrors()[0]));
        }
        try {
            if (result.getClassFiles().length != 1) {
                throw AllowList.refusal("declare a class");
            }
            byte[] guarded = ExpressionClass.guard(result.getClassFiles()[0].getBytes());
            return new Prepared.Ready(new OneClassLoader().instantiate(guarded));
        } catch (PredicateException e) {
            return new Prepared.Refused(Objects.requireNonNull(e.getMessage()));
        }
    }

    private static String explained(IProblem problem) {
        String message = problem.getMessage();
        if (problem.getID() == IProblem.UnresolvedVariable) {
            return message
                    + "; read a column with row.text(\"%1$s\") or row.number(\"%1$s\")"
                            .formatted(problem.getArguments()[0]);
        }
        if (problem.getID() == IProblem.InvalidCharacterConstant) {
            return message + "; Java's text takes double quotes";
        }
        if (problem.getID() == IProblem.UndefinedMethod && message.endsWith("type Row")) {
            return message + "; a row has text, number, decimal, bool, instant, json and isNull";
        }
        return message;
    }

    private static Prepared tooBig(String why) {
        return new Prepared.Refused("the Java expression " + why + "; move it to a plugin class");
    }

    /** A loader for each class, so that an expression that no rule uses any more is unloaded. */
    private static final class OneClassLoader extends ClassLoader {
        OneClassLoader() {
            super(RowPredicate.class.getClassLoader());
        }

        RowPredicate instantiate(byte[] bytes) {
            try {
                return defineClass(null, bytes, 0, bytes.length)
                        .asSubclass(RowPredicate.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException | LinkageError e) {
                throw new PredicateException("the Java expression cannot be loaded: " + e, e);
            }
        }
    }
}
