package dev.belfry.notifiers.chart;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;

/**
 * A white picture to draw on. Java 2D is not used, since it needs native libraries and fonts that a server's runtime
 * often lacks, and takes longer to start than a page may wait.
 */
final class Canvas {
    private static final byte[] PNG_SIGNATURE = {(byte) 0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};

    private final int width;
    private final int height;
    /** As PNG wants them: each row is a filter byte of zero, and then red, green and blue for each pixel. */
    private final byte[] rows;

    Canvas(int width, int height) {
        this.width = width;
        this.height = height;
        this.rows = new byte[height * (1 + 3 * width)];
        Arrays.fill(rows, (byte) 0xFF);
        for (int y = 0; y < height; y++) {
            rows[y * (1 + 3 * width)] = 0;
        }
    }

    void fill(double left, double top, double right, double bottom, int colour) {
        for (long y = Math.round(top); y < Math.round(bottom); y++) {
            for (long x = Math.round(left); x < Math.round(right); x++) {
                blend((int) x, (int) y, colour, 1);
            }
        }
    }

    /** A smooth line with round ends. One of no length is a dot. */
    void line(double x1, double y1, double x2, double y2, double thickness, int colour) {
        double dx = x2 - x1;
        double dy = y2 - y1;
        double lengthSquared = Math.max(1e-9, dx * dx + dy * dy);
        double reach = thickness / 2 + 0.5;
        for (int y = (int) (Math.min(y1, y2) - reach); y <= Math.max(y1, y2) + reach; y++) {
            for (int x = (int) (Math.min(x1, x2) - reach); x <= Math.max(x1, x2) + reach; x++) {
                double along = Math.max(0, Math.min(1, ((x - x1) * dx + (y - y1) * dy) / lengthSquared));
                double offX = x - x1 - along * dx;
                double offY = y - y1 - along * dy;
                blend(x, y, colour, Math.min(1, reach - Math.sqrt(offX * offX + offY * offY)));
            }
        }
    }

    private void blend(int x, int y, int colour, double cover) {
        if (cover > 0 && x >= 0 && x < width && y >= 0 && y < height) {
            int at = y * (1 + 3 * width) + 1 + 3 * x;
            for (int shift = 16; shift >= 0; shift -= 8, at++) {
                int old = rows[at] & 0xFF;
                rows[at] = (byte) (old + ((colour >> shift & 0xFF) - old) * cover);
            }
        }
    }

    byte[] png() {
        var compressed = new ByteArrayOutputStream();
        try (var deflating = new DeflaterOutputStream(compressed)) {
            deflating.write(rows);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Eight bits for each of red, green and blue, and no interlacing.
        byte[] header = ByteBuffer.allocate(13)
                .putInt(width)
                .putInt(height)
                .put((byte) 8)
                .put((byte) 2)
                .array();
        var png = new ByteArrayOutputStream();
        png.writeBytes(PNG_SIGNATURE);
        png.writeBytes(chunk("IHDR", header));
        png.writeBytes(chunk("IDAT", compressed.toByteArray()));
        png.writeBytes(chunk("IEND", new byte[0]));
        return png.toByteArray();
    }

    private static byte[] chunk(String type, byte[] data) {
        ByteBuffer chunk = ByteBuffer.allocate(data.length + 12)
                .putInt(data.length)
                .put(type.getBytes(UTF_8))
                .put(data);
        var checksum = new CRC32();
        checksum.update(chunk.array(), 4, data.length + 4);
        return chunk.putInt((int) checksum.getValue()).array();
    }
}
