package dev.belfry.engine.alerting.alert;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Short, stable names for lists of text. They are stored, so the method must not change. */
final class Digests {
    private static final int BYTES = 10;

    private Digests() {}

    static String of(List<? extends @Nullable String> parts) {
        StringBuilder text = new StringBuilder();
        for (String part : parts) {
            text.append(part == null ? "-" : part.length() + ":" + part);
        }
        UUID digest = UUID.nameUUIDFromBytes(text.toString().getBytes(StandardCharsets.UTF_8));
        return digest.toString().replace("-", "").substring(0, 2 * BYTES);
    }
}
