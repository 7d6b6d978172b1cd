package dev.belfry.rules.read;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.belfry.rules.read.config.ConfigReader;
import dev.belfry.rules.yaml.Type;
import java.io.UncheckedIOException;

/** JSON Schemas for editors, made from the declarations by which files are read. */
public final class Schemas {
    private Schemas() {}

    public static String rules() {
        return json("Belfry rule file", RuleFile.TYPE);
    }

    public static String config() {
        return json("Belfry configuration", ConfigReader.TYPE);
    }

    public static String json(String title, Type<?> type) {
        Type<?> titled = type.described("$schema", "http://json-schema.org/draft-07/schema#")
                .described("title", title);
        try {
            return new ObjectMapper()
                    .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                    .writerWithDefaultPrettyPrinter()
                    .writeValueAsString(titled.schema().get());
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
