package dev.belfry.rules.destinations;

import dev.belfry.rules.environment.Addresses;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.environment.Secret;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Shape;
import java.util.List;

public record MsTeams(Secret url) implements Settings {
    private static final Shape KEYS = new Shape();
    private static final Field<String> WORKFLOW_URL =
            KEYS.required("webhook_url", Addresses.URL, "the address of a Workflows webhook");

    public static final DestinationKind KIND = new DestinationKind(KEYS, "25/5m", List.of(MsTeams.class)) {
        @Override
        public Settings read(Fields keys, Environment environment) {
            return new MsTeams(environment.secretUrl(keys.need(WORKFLOW_URL)));
        }

        @Override
        public boolean isConversation() {
            return true;
        }
    };

    @Override
    public String target() {
        return url.reveal();
    }
}
