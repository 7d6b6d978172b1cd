package dev.belfry.engine.querying.source.files.listing;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the folders above a file say about its rows. */
public final class FolderNames {
    private static final Pattern COLUMN = Pattern.compile("(?<=/)([^/=]++)=([^/]*+)(?=/)");
    private static final String DAY_KEY = "(?:(?:dt|ds|date|day|event_date|log_date)=)?";
    private static final String YEAR = "((?:19|20)\\d\\d)";
    private static final List<Pattern> DATES = Stream.of(
                    DAY_KEY + YEAR + "-?(\\d\\d)-?(\\d\\d)(?:[-T_]\\d\\d)?",
                    DAY_KEY + YEAR + "/(\\d\\d)(?:/(\\d\\d))?",
                    "year=" + YEAR + "(?:/month=(\\d\\d?)(?:/day=(\\d\\d?))?)?")
            .map(date -> Pattern.compile("(?i)/" + date + "/"))
            .toList();

    /** The days that a folder holds, from the first to the last. */
    record Days(LocalDate first, LocalDate last) {}

    private FolderNames() {}

    /** The {@code name=value} folders. An empty value is a missing one. */
    public static Map<String, String> columns(String file) {
        Map<String, String> columns = new LinkedHashMap<>();
        COLUMN.matcher(file).results().forEach(folder -> columns.put(folder.group(1), value(folder.group(2))));
        return columns;
    }

    /** The {@code name=value} folders as they are written, each with its slash. */
    public static String columnFolders(String file) {
        return COLUMN.matcher(file)
                .results()
                .map(folder -> folder.group() + "/")
                .collect(Collectors.joining());
    }

    /** Empty unless the folders name a date. A bare year is none, since it may as well be an id. */
    static Optional<Days> days(String path) {
        for (Pattern pattern : DATES) {
            Matcher date = pattern.matcher(path);
            if (date.find()) {
                return days(Integer.parseInt(date.group(1)), date.group(2), date.group(3));
            }
        }
        return Optional.empty();
    }

    private static Optional<Days> days(int year, @Nullable String month, @Nullable String day) {
        try {
            LocalDate first = LocalDate.of(
                    year, month == null ? 1 : Integer.parseInt(month), day == null ? 1 : Integer.parseInt(day));
            LocalDate next = month == null ? first.plusYears(1) : day == null ? first.plusMonths(1) : first.plusDays(1);
            return Optional.of(new Days(first, next.minusDays(1)));
        } catch (DateTimeException notADate) {
            return Optional.empty();
        }
    }

    private static String value(String written) {
        try {
            return written.equals("__HIVE_DEFAULT_PARTITION__")
                    ? ""
                    : URLDecoder.decode(written.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEscaped) {
            return written;
        }
    }
}
