package dev.belfry.engine.alerting.store;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/** Compresses the bytes that are stored. */
final class Deflated {
    private Deflated() {}

    static byte[] pack(byte[] plain) {
        return readAll(new DeflaterInputStream(new ByteArrayInputStream(plain)));
    }

    static byte[] unpack(byte[] packed) {
        return readAll(new InflaterInputStream(new ByteArrayInputStream(packed)));
    }

    private static byte[] readAll(InputStream bytes) {
        try (bytes) {
            return bytes.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
