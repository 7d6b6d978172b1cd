package dev.belfry.rules.criteria;

import static dev.belfry.rules.yaml.Types.RAW;

import dev.belfry.rules.java.JavaVariables;
import dev.belfry.rules.model.Criterion;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.read.which.Scope;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Type;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record JavaPredicate(JavaCode code, @Nullable Duration window, boolean latest) implements RowCondition {
    private static final Shape PLUGIN = new Shape();
    private static final Field<Node.Scalar> CLASS =
            PLUGIN.required("class", RAW, "a predicate in a jar of the plugins folder");
    private static final Type<JavaCode> CODE = RAW.<JavaCode>map(
                    code -> new JavaCode.Expression(code.text().strip()))
            .orMap(PLUGIN.type()
                    .map(plugin ->
                            new JavaCode.PluginClass(plugin.need(CLASS).text().strip())));

    public static final Field<JavaCode> JAVA = Field.optional("java", CODE, "a Java condition that no row should meet");
    static final CriterionKind KIND = new CriterionKind(JAVA, List.of(What.WINDOW, What.LATEST), JavaPredicate::read);

    private static Criterion read(What what) {
        Fields keys = what.keys();
        JavaCode code =
                keys.attempt(JAVA, typed -> filled(typed, what.which().rowSql().scope()));
        boolean latest = what.latest();
        what.javaToCheck().accept(new Located<>(ReadContext.need(code), keys.at(JAVA)));
        return new JavaPredicate(ReadContext.need(code), what.window(), latest);
    }

    private static JavaCode filled(JavaCode typed, Scope scope) {
        return typed instanceof JavaCode.Expression expression
                ? new JavaCode.Expression(scope.withTypedNames(
                        () -> JavaVariables.fill(expression.source(), scope.valuesFor(expression.source()))))
                : typed;
    }

    @Override
    public String label() {
        return "Java predicate";
    }
}
