package dev.belfry.rules.destinations;

import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Shape;
import java.util.List;

public record Log() implements Settings {
    public static final DestinationKind KIND = new DestinationKind(new Shape(), "none", List.of(Log.class)) {
        @Override
        public Settings read(Fields keys, Environment environment) {
            return new Log();
        }
    };

    @Override
    public String target() {
        return "";
    }

    @Override
    public String audience(String name, String route, boolean addressed) {
        return name;
    }
}
