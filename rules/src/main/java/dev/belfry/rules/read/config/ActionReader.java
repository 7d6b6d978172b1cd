package dev.belfry.rules.read.config;

import static dev.belfry.rules.yaml.Types.RAW;
import static dev.belfry.rules.yaml.Types.REFERENCE;

import dev.belfry.rules.config.Action;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.destinations.Webhook;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.sql.SqlVariables;
import dev.belfry.rules.text.Variables;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Node;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Spelling;
import dev.belfry.rules.yaml.Type;
import java.util.Map;

/** Reads one of {@code actions}. */
final class ActionReader {
    private static final Shape SHAPE = new Shape();
    private static final Field<String> SOURCE = SHAPE.optional("source", REFERENCE, "a source marked writable");
    private static final Field<Node.Scalar> SQL =
            SHAPE.optional("sql", RAW, "the statement to run; its variables are the alert's key");
    private static final Field<Node> HTTP =
            SHAPE.optional("http", Webhook.KIND.keys().type().later(), "a webhook to call, in place of sql");

    static final Type<Fields> TYPE = SHAPE.type();

    private ActionReader() {}

    static Action read(Node node, Environment environment, Map<String, SourceConfig> sources) {
        Fields action = ReadContext.need(TYPE.read(node, environment.context()));
        if (action.oneOf(SQL, HTTP).equals(HTTP)) {
            action.oneOf(HTTP, SOURCE);
            return new Action.Http(environment.deferred(
                    action.need(HTTP), Webhook.KIND.keys().type(), keys -> Webhook.KIND.read(keys, environment)));
        }
        action.need(SOURCE);
        SourceConfig source =
                ReadContext.need(action.attempt(SOURCE, name -> Spelling.lookUp("source", name, sources)));
        if (!source.writable()) {
            action.error(
                    SOURCE,
                    "an action needs a source with writable: true, which rules cannot query; add such a source");
        }
        action.attempt(SQL, sql -> SqlVariables.fill(source.syntax(), sql.text(), Variables.placeholders(sql.text())));
        return new Action.Sql(source.name(), action.need(SQL).text().strip());
    }
}
