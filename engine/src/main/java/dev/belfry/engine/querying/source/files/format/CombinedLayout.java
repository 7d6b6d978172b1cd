package dev.belfry.engine.querying.source.files.format;

import dev.belfry.engine.querying.source.files.format.FileColumn.Holds;
import dev.belfry.engine.querying.source.files.listing.BadFile;
import dev.belfry.engine.querying.source.files.text.Line;
import dev.belfry.engine.querying.source.files.text.Lines;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;

/**
 * The access log of nginx and Apache: {@code client - user [time] "request" status bytes "referer" "agent"}. The last
 * two may be missing, and more may follow. It is cut at its delimiters, which is several times faster than a pattern.
 */
final class CombinedLayout implements Layout {
    private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm Z", Locale.ENGLISH);
    private static final int TIME_LENGTH = "13/Mar/2024:12:30:00 +0100".length();
    private static final int SECONDS_AT = "13/Mar/2024:12:30:".length();

    private final RowSink row;
    private final int time;
    private final int client;
    private final int user;
    private final int method;
    private final int path;
    private final int status;
    private final int bytes;
    private final int referer;
    private final int agent;

    /** Neighbouring lines share their second or at least their minute, so each is parsed once. */
    private String lastTime = "\n";

    private String lastSeconds = "";
    private String lastMinute = "";
    private long lastMinuteSeconds;

    CombinedLayout(RowSink row) throws BadFile {
        this.row = row;
        time = row.column("time", Holds.EPOCH_SECONDS);
        client = row.column("client", Holds.TEXT);
        user = row.column("user", Holds.TEXT);
        method = row.column("method", Holds.TEXT);
        path = row.column("path", Holds.TEXT);
        status = row.column("status", Holds.INTEGERS);
        bytes = row.column("bytes", Holds.INTEGERS);
        referer = row.column("referer", Holds.TEXT);
        agent = row.column("agent", Holds.TEXT);
    }

    @Override
    public Outcome read(Line line, Lines rest) {
        return fill(line.text()) ? Outcome.ROW : Outcome.isNot("in the combined or the common log format", line);
    }

    private boolean fill(String line) {
        int timeEnd = line.indexOf(']');
        timeEnd = line.startsWith("] \"", timeEnd) ? timeEnd : line.indexOf("] \"");
        int timeStart = timeEnd - TIME_LENGTH;
        if (!line.startsWith(" [", timeStart - 2) || !readTime(line, timeStart) || !readCaller(line, timeStart - 2)) {
            return false;
        }
        int requestEnd = closingQuote(line, timeEnd + 3);
        int statusStart = requestEnd + 2;
        int bytesStart = statusStart + 4;
        if (requestEnd < 0 || !line.startsWith(" ", bytesStart - 1) || !isNumber(line, statusStart, bytesStart - 1)) {
            return false;
        }
        int bytesEnd = line.indexOf(' ', bytesStart);
        bytesEnd = bytesEnd < 0 ? line.length() : bytesEnd;
        readRequest(line, timeEnd + 3, requestEnd);
        set(status, line, statusStart, bytesStart - 1);
        if (isNumber(line, bytesStart, bytesEnd)) {
            set(bytes, line, bytesStart, bytesEnd);
        } else if (line.startsWith("-", bytesStart)) {
            row.set(bytes, "0");
        } else {
            return false;
        }
        int refererEnd = readQuoted(referer, line, bytesEnd);
        return refererEnd >= 0 && readQuoted(agent, line, refererEnd) >= 0;
    }

    private boolean readTime(String line, int at) {
        if (!line.startsWith(lastTime, at) && !parseTime(line.substring(at, at + TIME_LENGTH))) {
            return false;
        }
        row.set(time, lastSeconds);
        return true;
    }

    private boolean parseTime(String text) {
        if (!isNumber(text, SECONDS_AT, SECONDS_AT + 2)) {
            return false;
        }
        String minute = text.substring(0, SECONDS_AT - 1).concat(text.substring(SECONDS_AT + 2));
        if (!minute.equals(lastMinute)) {
            try {
                lastMinuteSeconds = OffsetDateTime.parse(minute, MINUTE).toEpochSecond();
                lastMinute = minute;
            } catch (DateTimeParseException e) {
                return false;
            }
        }
        lastSeconds = Long.toString(lastMinuteSeconds + Integer.parseInt(text, SECONDS_AT, SECONDS_AT + 2, 10));
        lastTime = text;
        return true;
    }

    /** The ident field is a dash in practice. A virtual host or further addresses may stand before it. */
    private boolean readCaller(String line, int end) {
        int clientEnd = line.indexOf(" - ");
        clientEnd = clientEnd < 0 || clientEnd > end - 3 ? line.indexOf(' ') : clientEnd;
        int userStart = line.indexOf(' ', clientEnd + 1) + 1;
        if (userStart == 0 || userStart > end) {
            return false;
        }
        int space = line.lastIndexOf(' ', clientEnd - 1);
        set(client, line, space > 0 && line.charAt(space - 1) != ',' ? space + 1 : 0, clientEnd);
        set(user, line, userStart, end);
        return true;
    }

    /** A request that is not HTTP, as from a port scan, has no method and no path. */
    private void readRequest(String line, int start, int end) {
        int methodEnd = line.indexOf(' ', start);
        if (methodEnd < end) {
            int protocol = line.lastIndexOf(' ', end);
            set(method, line, start, methodEnd);
            set(
                    path,
                    line,
                    methodEnd + 1,
                    protocol > methodEnd && line.startsWith(" HTTP/", protocol) ? protocol : end);
        }
    }

    /** Gives where the next field begins, or -1 if the quote is not closed. */
    private int readQuoted(int column, String line, int at) {
        if (!line.startsWith(" \"", at)) {
            return at;
        }
        int end = closingQuote(line, at + 2);
        if (end < 0) {
            return -1;
        }
        set(column, line, at + 2, end);
        return end + 1;
    }

    private void set(int column, String line, int start, int end) {
        if (end > start + 1 || (end > start && line.charAt(start) != '-')) {
            row.set(column, line, start, end);
        }
    }

    /** The first quote that is not escaped and ends a field. */
    private static int closingQuote(String line, int from) {
        for (int quote = line.indexOf('"', from); quote >= 0; quote = line.indexOf('"', quote + 1)) {
            int backslashes = 0;
            while (line.charAt(quote - 1 - backslashes) == '\\') {
                backslashes++;
            }
            if (backslashes % 2 == 0 && (quote + 1 == line.length() || line.charAt(quote + 1) == ' ')) {
                return quote;
            }
        }
        return -1;
    }

    private static boolean isNumber(String line, int start, int end) {
        int at = start;
        while (at < end && line.charAt(at) >= '0' && line.charAt(at) <= '9') {
            at++;
        }
        return at == end && end > start && end - start <= 18;
    }
}
