package dev.belfry.engine.querying.source.files.text;

import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;

/**
 * The bytes that have been read from a file, in short. A file that starts with them is that file, whatever its name.
 *
 * @param head its first bytes, one in each character
 * @param tail its last bytes, likewise
 * @param checksum the CRC-32 of all of them
 */
public record Fingerprint(long length, String head, String tail, int checksum) {
    public static final Fingerprint EMPTY = new Fingerprint(0, "", "", 0);
    public static final int SAMPLE = 1024;

    private static final int CRC_POLYNOMIAL = 0xEDB88320;

    /** With these bytes after it. */
    Fingerprint plus(byte[] bytes, int from, int count) {
        CRC32 crc = new CRC32();
        crc.update(bytes, from, count);
        int kept = Math.min(count, SAMPLE);
        String end = tail + text(bytes, from + count - kept, kept);
        return new Fingerprint(
                length + count,
                head + text(bytes, from, Math.min(count, SAMPLE - head.length())),
                end.substring(Math.max(0, end.length() - SAMPLE)),
                shifted(checksum, count) ^ (int) crc.getValue());
    }

    static String text(byte[] bytes, int from, int count) {
        return new String(bytes, from, count, StandardCharsets.ISO_8859_1);
    }

    /** Java cannot resume a CRC from its value. But crc(a + b) is crc(b) xor crc(a) times x to the power of b's bits. */
    private static int shifted(int crc, int bytes) {
        int product = crc;
        int power = 1 << 23;
        for (int rest = bytes; rest != 0; rest >>>= 1) {
            product = (rest & 1) == 0 ? product : multiply(power, product);
            power = multiply(power, power);
        }
        return product;
    }

    private static int multiply(int left, int right) {
        int product = 0;
        int term = right;
        for (int bit = 1 << 31; bit != 0; bit >>>= 1) {
            product ^= (left & bit) == 0 ? 0 : term;
            term = (term >>> 1) ^ ((term & 1) == 0 ? 0 : CRC_POLYNOMIAL);
        }
        return product;
    }
}
