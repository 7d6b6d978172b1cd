package dev.belfry.engine.alerting.store.database;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Instants as ISO 8601 text. A flood has the same few many thousand times, and converting one is slow. */
final class Instants {
    private record Written(Instant instant, String text) {}

    private static final int SLOTS = 61;
    private static final AtomicReferenceArray<@Nullable Written> BY_INSTANT = new AtomicReferenceArray<>(SLOTS);
    private static final AtomicReferenceArray<@Nullable Written> BY_TEXT = new AtomicReferenceArray<>(SLOTS);

    private Instants() {}

    static SimpleModule module() {
        return new SimpleModule("instants")
                .addSerializer(Instant.class, new JsonSerializer<>() {
                    @Override
                    public void serialize(Instant instant, JsonGenerator json, SerializerProvider provider)
                            throws IOException {
                        json.writeString(write(instant));
                    }
                })
                .addDeserializer(Instant.class, new JsonDeserializer<>() {
                    @Override
                    public Instant deserialize(JsonParser json, DeserializationContext context) throws IOException {
                        return read(json.getText());
                    }
                });
    }

    private static String write(Instant instant) {
        int slot = Math.floorMod(instant.hashCode(), SLOTS);
        Written known = BY_INSTANT.get(slot);
        if (known == null || !known.instant().equals(instant)) {
            known = new Written(instant, instant.toString());
            BY_INSTANT.set(slot, known);
        }
        return known.text();
    }

    private static Instant read(String text) {
        int slot = Math.floorMod(text.hashCode(), SLOTS);
        Written known = BY_TEXT.get(slot);
        if (known == null || !known.text().equals(text)) {
            known = new Written(Instant.parse(text), text);
            BY_TEXT.set(slot, known);
        }
        return known.instant();
    }
}
