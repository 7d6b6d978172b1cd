package dev.belfry.engine.querying.source.files;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The lines of a UTF-8 file, gzipped or not, whatever ends them and however their accents are stored. */
final class Lines implements Closeable {
    static final int MAX_LENGTH = 2_000_000;
    private static final int BUFFER = 1 << 16;

    private final Path file;
    private final BufferedReader reader;
    private final Deque<String> ahead = new ArrayDeque<>();
    private int number;
    private int sinceLineEnd;

    Lines(Path file) throws IOException {
        this.file = file;
        InputStream bytes = Files.newInputStream(file);
        try {
            boolean zipped = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz") && Files.size(file) > 0;
            reader = new BufferedReader(
                    new Measured(new InputStreamReader(
                            zipped ? new GZIPInputStream(bytes, BUFFER) : bytes, StandardCharsets.UTF_8.newDecoder())),
                    BUFFER);
        } catch (IOException e) {
            bytes.close();
            throw worded(e);
        }
    }

    Path file() {
        return file;
    }

    /** Up to this many of the next lines, or fewer if they are very long. They are still to be read afterwards. */
    List<String> peek(int count) throws IOException {
        while (ahead.size() < count && ahead.stream().mapToInt(String::length).sum() < MAX_LENGTH && readAhead()) {}
        return ahead.stream().limit(count).toList();
    }

    @Nullable
    String next() throws IOException {
        if (ahead.isEmpty()) {
            readAhead();
        }
        number++;
        return ahead.poll();
    }

    /** Of the line just read, from 1. */
    int number() {
        return number;
    }

    /** Whether the line just read is the last, and has no line end. */
    boolean isUnfinished() throws IOException {
        return ahead.isEmpty() && !readAhead() && sinceLineEnd > 0;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private boolean readAhead() throws IOException {
        try {
            String line = reader.readLine();
            // Files that were joined end to end have a byte order mark in the middle too.
            return line != null
                    && ahead.add(Normalizer.normalize(
                            line.startsWith("\uFEFF") ? line.substring(1) : line, Normalizer.Form.NFC));
        } catch (IOException e) {
            throw worded(e);
        }
    }

    private IOException worded(IOException failure) {
        if (failure instanceof CharacterCodingException) {
            return new BadFile(file + " is not UTF-8 text; save it as UTF-8");
        }
        return failure instanceof ZipException || failure instanceof EOFException
                ? new BadFile(file + " is not a complete gzip file")
                : failure;
    }

    /** Counts the characters of the current line, so that one without an end cannot fill the heap. */
    private final class Measured extends FilterReader {
        Measured(Reader in) {
            super(in);
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            for (int i = offset; i < offset + count; i++) {
                sinceLineEnd = buffer[i] == '\n' || buffer[i] == '\r' ? 0 : sinceLineEnd + 1;
                if (sinceLineEnd > MAX_LENGTH) {
                    throw new BadFile(file + " has a line of more than 2,000,000 characters, which is the limit");
                }
            }
            return count;
        }
    }
}
