package dev.belfry.engine.querying.source.files.text;

import dev.belfry.engine.querying.source.files.listing.FileVersion;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The bytes of an open file, gzipped or not, as far as its listing went. A rename does not disturb it. */
public final class Content implements Closeable {
    private static final int BUFFER = 1 << 16;

    /** A file was renamed, replaced or truncated after it was listed, so the listing has to be made again. */
    public static final class Moved extends IOException {
        public Moved(String file) {
            super(file + " keeps changing while it is opened");
        }
    }

    private final FileChannel channel;
    private final boolean compressed;
    private final long size;
    private boolean cutShort;

    private Content(FileChannel channel, boolean compressed, long size) {
        this.channel = channel;
        this.compressed = compressed;
        this.size = size;
    }

    public static Content open(FileVersion file) throws IOException {
        Content content;
        try {
            content = new Content(FileChannel.open(file.path()), file.isCompressed(), file.size());
        } catch (NoSuchFileException e) {
            throw new Moved(file.name());
        }
        if (FileVersion.of(file.path())
                .filter(now -> now.identity().equals(file.identity()) && now.size() >= file.size())
                .isEmpty()) {
            content.close();
            throw new Moved(file.name());
        }
        return content;
    }

    /** A downloaded object, which is deleted as it closes. */
    public static Content ofDownload(FileVersion object, Path download) throws IOException {
        FileChannel channel = FileChannel.open(download, StandardOpenOption.READ, StandardOpenOption.DELETE_ON_CLOSE);
        return new Content(channel, object.isCompressed(), channel.size());
    }

    /** Every line, including a last one without a line end. */
    public Lines lines() throws IOException {
        return new Lines(from(0), 0, 0, false, true);
    }

    /** The bytes from this offset, which is within or at the end of those that the fingerprint stands for. */
    public Fingerprinting continueFrom(long offset, Fingerprint known) throws IOException {
        return new Fingerprinting(from(offset), offset, known);
    }

    /** Whether a read has met the broken end of a gzip file. */
    public boolean isCutShort() {
        return cutShort;
    }

    /** Up to this many bytes, one in each character. */
    public String sample(long offset, int count) throws IOException {
        try (InputStream in = from(offset)) {
            byte[] bytes = in.readNBytes(count);
            return Fingerprint.text(bytes, 0, bytes.length);
        }
    }

    /** Goes by the first and the last bytes. */
    public boolean startsWith(Fingerprint known) throws IOException {
        return sample(0, known.head().length()).equals(known.head())
                && sample(known.length() - known.tail().length(), known.tail().length())
                        .equals(known.tail());
    }

    /** Goes by every byte. */
    public boolean startsExactlyWith(Fingerprint known) throws IOException {
        return fingerprint(known.length()).equals(known);
    }

    /** Whether the original starts with all of the copy. */
    public static boolean isCopy(FileVersion copy, FileVersion original) throws IOException {
        try (Content start = open(copy);
                Content whole = open(original)) {
            String head = start.sample(0, Fingerprint.SAMPLE);
            return whole.sample(0, head.length()).equals(head) && whole.startsWith(start.ends());
        }
    }

    /** The first bytes of a file, one in each character. */
    public static String head(FileVersion file) throws IOException {
        try (Content content = open(file)) {
            return content.sample(0, Fingerprint.SAMPLE);
        }
    }

    /** A fingerprint that {@link #startsWith} can go by, for which only a gzip file has to be read whole. */
    private Fingerprint ends() throws IOException {
        return compressed
                ? fingerprint(Long.MAX_VALUE)
                : new Fingerprint(size, "", sample(Math.max(0, size - Fingerprint.SAMPLE), Fingerprint.SAMPLE), 0);
    }

    private Fingerprint fingerprint(long length) throws IOException {
        Fingerprint read = Fingerprint.EMPTY;
        byte[] buffer = new byte[BUFFER];
        try (InputStream in = from(0)) {
            for (int count; (count = in.readNBytes(buffer, 0, (int) Math.min(BUFFER, length - read.length()))) > 0; ) {
                read = read.plus(buffer, 0, count);
            }
        }
        return read;
    }

    private InputStream from(long offset) throws IOException {
        if (!compressed) {
            return new Stored(offset);
        }
        InputStream in = new Unzipped();
        for (long left = offset, skipped; left > 0 && (skipped = in.skip(left)) > 0; ) {
            left -= skipped;
        }
        return in;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    /** A stream that is defined by how it reads many bytes. */
    private abstract static class BlockStream extends InputStream {
        @Override
        public abstract int read(byte[] bytes, int from, int most) throws IOException;

        @Override
        public final int read() throws IOException {
            byte[] one = new byte[1];
            return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
        }
    }

    /** Takes the fingerprint from the very bytes that give the rows, since the file may change at any moment. */
    public static final class Fingerprinting extends BlockStream {
        private final InputStream in;
        private long position;
        private Fingerprint fingerprint;

        private Fingerprinting(InputStream in, long position, Fingerprint fingerprint) {
            this.in = in;
            this.position = position;
            this.fingerprint = fingerprint;
        }

        public Fingerprint fingerprint() {
            return fingerprint;
        }

        @Override
        public int read(byte[] bytes, int from, int most) throws IOException {
            int count = in.read(bytes, from, most);
            position += Math.max(count, 0);
            int unseen = (int) Math.max(0, position - fingerprint.length());
            if (unseen > 0) {
                fingerprint = fingerprint.plus(bytes, from + count - unseen, unseen);
            }
            return count;
        }
    }

    private final class Stored extends BlockStream {
        private long position;

        Stored(long position) {
            this.position = position;
        }

        /** GZIPInputStream asks this, to learn whether another member follows. */
        @Override
        public int available() {
            return (int) Math.max(0, Math.min(BUFFER, size - position));
        }

        @Override
        public int read(byte[] bytes, int from, int most) throws IOException {
            int count = position >= size
                    ? -1
                    : channel.read(ByteBuffer.wrap(bytes, from, Math.min(most, available())), position);
            position += Math.max(count, 0);
            return count;
        }
    }

    /** Ends where the gzip data breaks off, as it does while the file is being compressed. */
    private final class Unzipped extends BlockStream {
        private @Nullable InputStream zip;

        @Override
        public int read(byte[] bytes, int from, int most) throws IOException {
            try {
                zip = zip == null ? new GZIPInputStream(new Stored(0), BUFFER) : zip;
                return zip.read(bytes, from, most);
            } catch (EOFException | ZipException e) {
                cutShort = true;
                close();
                zip = nullInputStream();
                return -1;
            }
        }

        @Override
        public void close() throws IOException {
            if (zip != null) {
                zip.close();
            }
        }
    }
}
