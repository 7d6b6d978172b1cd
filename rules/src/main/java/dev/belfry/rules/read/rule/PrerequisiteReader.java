package dev.belfry.rules.read.rule;

import static dev.belfry.rules.yaml.Types.RAW;
import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.model.Prerequisite;
import dev.belfry.rules.read.which.Scope;
import dev.belfry.rules.read.which.SqlText;
import dev.belfry.rules.sql.Syntax;
import dev.belfry.rules.yaml.Document;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Spelling;
import dev.belfry.rules.yaml.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads {@code needs}. Each is written out, or names one in the resource {@code needs.yaml}. */
final class PrerequisiteReader {
    private static final Shape NEED = new Shape();
    private static final Field<Node.Scalar> WHAT = NEED.required("what", RAW, "what is needed, in a few words");
    private static final Field<Node.Scalar> QUERY =
            NEED.required("query", RAW, "a statement that gives a row if the need is met");
    private static final Field<Map<String, List<String>>> HAS =
            NEED.optional("has", TEXT.list().byName(), "columns, and the values that they may have in that row");
    private static final Field<Node.Scalar> FIX = NEED.required("fix", RAW, "the statement or step that meets it");

    static final Type<List<Fields>> TYPE = TEXT.map(name -> Spelling.lookUp("need", name, BuiltIn.NEEDS))
            .orMap(NEED.type())
            .list();

    private PrerequisiteReader() {}

    static List<Prerequisite> read(List<Fields> needs, Syntax syntax, Scope scope, ReadContext context) {
        SqlText sql = new SqlText(syntax, scope, context);
        return ReadContext.each(
                needs,
                need -> context.attempt(
                        need.at(),
                        () -> new Prerequisite(
                                scope.words(need.need(WHAT).text()).strip(),
                                ReadContext.need(sql.lookup(need.need(QUERY))),
                                need.or(HAS, Map.of()),
                                scope.words(need.need(FIX).text()).strip())));
    }

    /** Loaded when a rule first names one. */
    private static final class BuiltIn {
        private static final String FILE = "needs.yaml";
        private static final Map<String, Fields> NEEDS = load();

        private static Map<String, Fields> load() {
            try (InputStream in = Objects.requireNonNull(BuiltIn.class.getResourceAsStream("/" + FILE))) {
                ReadContext context = new ReadContext(new ArrayList<>(), Scope.NONE);
                Document document = new Document(FILE, new String(in.readAllBytes(), StandardCharsets.UTF_8), context);
                return ReadContext.need(NEED.type().byName().read(ReadContext.need(document.root()), context));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
