package dev.belfry.engine.querying.source.files.follow;

import dev.belfry.engine.querying.source.files.format.Layouts;
import dev.belfry.engine.querying.source.files.format.Lines;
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
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The bytes of an open file, gzipped or not, as far as its listing went. A rename does not disturb it. */
public final class Content implements Closeable {
    private static final int BUFFER = 1 << 16;

    /** A file was renamed, replaced or truncated after it was listed, so the listing has to be made again. */
    public static final class Moved extends IOException {
        Moved(String file) {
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
    static Content ofDownload(FileVersion object, Path download) throws IOException {
        FileChannel channel = FileChannel.open(download, StandardOpenOption.READ, StandardOpenOption.DELETE_ON_CLOSE);
        return new Content(channel, object.isCompressed(), channel.size());
    }

    /** The first lines, from which a layout is chosen. */
    public List<String> firstLines() throws IOException {
        return new Lines(from(0), 0, 0, false, true).peekTexts(Layouts.HEAD_LINES);
    }

    /** Whether a read has met the broken end of a gzip file. */
    boolean isCutShort() {
        return cutShort;
    }

    /** Up to this many bytes, one in each character. */
    String sample(long offset, int count) throws IOException {
        try (InputStream in = from(offset)) {
            byte[] bytes = in.readNBytes(count);
            return Fingerprint.text(bytes, 0, bytes.length);
        }
    }

    /** Goes by the first and the last bytes. */
    boolean startsWith(Fingerprint known) throws IOException {
        return sample(0, known.head().length()).equals(known.head())
                && sample(known.length() - known.tail().length(), known.tail().length())
                        .equals(known.tail());
    }

    /** Goes by every byte. */
    boolean startsExactlyWith(Fingerprint known) throws IOException {
        return fingerprint(known.length()).equals(known);
    }

    /** Whether the other starts with all of this. */
    boolean isStartOf(Content other) throws IOException {
        String head = sample(0, Fingerprint.SAMPLE);
        if (!other.sample(0, head.length()).equals(head)) {
            return false;
        }
        String tail = compressed ? "" : sample(Math.max(0, size - Fingerprint.SAMPLE), Fingerprint.SAMPLE);
        return other.startsWith(compressed ? fingerprint(Long.MAX_VALUE) : new Fingerprint(size, head, tail, 0));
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

    InputStream from(long offset) throws IOException {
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
