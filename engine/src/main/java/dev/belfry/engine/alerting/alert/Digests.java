package dev.belfry.engine.alerting.alert;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Short, stable names for lists of text. They are stored, so the method must not change. */
public final class Digests {
    private static final HexFormat HEX = HexFormat.of();

    private Digests() {}

    public static String of(List<? extends @Nullable String> parts) {
        StringBuilder text = new StringBuilder();
        for (String part : parts) {
            if (part == null) {
                text.append('-');
            } else {
                text.append(part.length()).append(':').append(part);
            }
        }
        UUID digest = UUID.nameUUIDFromBytes(text.toString().getBytes(StandardCharsets.UTF_8));
        return HEX.toHexDigits(digest.getMostSignificantBits())
                + HEX.toHexDigits(digest.getLeastSignificantBits() >>> 48, 4);
    }
}
