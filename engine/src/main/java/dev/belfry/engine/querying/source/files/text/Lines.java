package dev.belfry.engine.querying.source.files.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lines of UTF-8 text, whatever ends them, each made {@link #clean}. */
public final class Lines {
    public static final int MAX_LENGTH = 2_000_000;
    private static final int MAX_BYTES = 3 * MAX_LENGTH;
    private static final char ESCAPE = 0x1B;
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*+[mK]");

    private final InputStream in;
    private final boolean withUnended;
    private final List<Line> ahead = new ArrayList<>();
    private int taken;
    private byte[] buffer = new byte[1 << 16];
    private int at;
    private int limit;
    private long bufferStart;
    private long linesRead;
    private boolean afterReturn;
    private boolean exhausted;
    private @Nullable Line unended;

    /**
     * @param offset where in the file the stream begins, which is the start of a line
     * @param linesBefore how many lines lie before that
     * @param afterReturn whether a CR comes just before it, whose LF may be still to read
     * @param withUnended whether a last line without a line end is given, or held back
     */
    public Lines(InputStream in, long offset, long linesBefore, boolean afterReturn, boolean withUnended) {
        this.in = in;
        this.bufferStart = offset;
        this.linesRead = linesBefore;
        this.afterReturn = afterReturn;
        this.withUnended = withUnended;
    }

    /** Without what nobody sees: terminal colours, whether a space may break, and how an accent is stored. */
    public static String clean(String text) {
        String plain = text.indexOf(ESCAPE) < 0 ? text : COLOUR.matcher(text).replaceAll("");
        return Normalizer.normalize(plain.replace('\u00A0', ' ').replace('\u202F', ' '), Normalizer.Form.NFC);
    }

    public @Nullable Line next() throws IOException {
        if (ahead.isEmpty()) {
            return read();
        }
        Line line = ahead.get(taken++);
        if (taken == ahead.size()) {
            ahead.clear();
            taken = 0;
        } else if (taken * 2 >= ahead.size()) {
            ahead.subList(0, taken).clear();
            taken = 0;
        }
        return line;
    }

    /** A line that is still to be given, counted from 0. Null past the last. */
    public @Nullable Line peek(int index) throws IOException {
        while (taken + index >= ahead.size()) {
            Line line = read();
            if (line == null) {
                return null;
            }
            ahead.add(line);
        }
        return ahead.get(taken + index);
    }

    /** Up to this many of the next lines, or fewer if they are very long. */
    public List<String> peekTexts(int count) throws IOException {
        List<String> texts = new ArrayList<>();
        long length = 0;
        for (Line line; texts.size() < count && length < MAX_LENGTH && (line = peek(texts.size())) != null; ) {
            texts.add(line.text());
            length += line.text().length();
        }
        return texts;
    }

    /** Once all is read: the last line, if it has no line end. */
    public @Nullable Line unended() {
        return unended;
    }

    /** Once all is read: whether such a line was given. */
    public boolean tookUnended() {
        return withUnended && unended != null;
    }

    /** Once all is read: where the file ends. */
    public long end() {
        return bufferStart + limit;
    }

    public long count() {
        return linesRead;
    }

    private @Nullable Line read() throws IOException {
        if (afterReturn && hasByte() && buffer[at] == '\n') {
            at++;
        }
        afterReturn = false;
        long start = bufferStart + at;
        // A writer that keeps its position when its file is truncated leaves a hole of zeros.
        while (hasByte() && buffer[at] == 0) {
            at++;
        }
        if (!hasByte()) {
            return null;
        }
        boolean plain = true;
        boolean tooLong = false;
        int length = 0;
        while (true) {
            length = skipPlain(buffer, at + length, limit) - at;
            if (at + length == limit) {
                if (length > MAX_BYTES) {
                    tooLong = true;
                    at = limit;
                    length = 0;
                }
                if (!fill()) {
                    unended = line(start, length, false, plain, tooLong);
                    at = limit;
                    return withUnended ? unended : null;
                }
            } else if (buffer[at + length] == '\n' || buffer[at + length] == '\r') {
                Line line = line(start, length, true, plain, tooLong);
                afterReturn = buffer[at + length] == '\r';
                at += length + 1;
                return line;
            } else {
                plain = false;
                length++;
            }
        }
    }

    private static int skipPlain(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] >= ' ' && bytes[at] != '\\') {
            at++;
        }
        return at;
    }

    private Line line(long start, int length, boolean ended, boolean plain, boolean tooLong) {
        String text = new String(buffer, at, length, plain ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_8);
        if (tooLong || text.length() > MAX_LENGTH) {
            return new Line("", ++linesRead, start, ended, true, Line.Fault.TOO_LONG);
        }
        if (plain) {
            return new Line(text, ++linesRead, start, ended, true, Line.Fault.NONE);
        }
        boolean garbled = text.indexOf('\uFFFD') >= 0
                && !ByteBuffer.wrap(buffer, at, length).equals(StandardCharsets.UTF_8.encode(text));
        // Files that were joined end to end have a byte order mark in the middle too.
        text = clean(text.startsWith("\uFEFF") ? text.substring(1) : text);
        return new Line(text, ++linesRead, start, ended, false, garbled ? Line.Fault.NOT_UTF_8 : Line.Fault.NONE);
    }

    private boolean hasByte() throws IOException {
        return at < limit || fill();
    }

    /** Reads more, and keeps the bytes from {@link #at}. False at the end. */
    private boolean fill() throws IOException {
        if (exhausted) {
            return false;
        }
        if (limit == buffer.length) {
            byte[] next = at < buffer.length / 2 ? new byte[buffer.length * 2] : buffer;
            System.arraycopy(buffer, at, next, 0, limit - at);
            buffer = next;
            bufferStart += at;
            limit -= at;
            at = 0;
        }
        int count = in.read(buffer, limit, buffer.length - limit);
        exhausted = count < 0;
        limit += Math.max(count, 0);
        return !exhausted;
    }
}
