package dev.belfry.engine.querying.source.files.listing;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A name that rotation may have given to the file that was called {@code log}. */
public record RotatedName(String log, Style style) {
    /** From the surest sign of a rotation to the weakest. */
    public enum Style {
        /** {@code app.log.1} or {@code app.log-20240301}. */
        LOGROTATE,
        /** {@code app-2024-03-01.log} or {@code app.log.2024-03-01}, as dated exports and backups are also named. */
        DATED,
        /** {@code app.1.log} or {@code app.log.gz}. */
        OTHER
    }

    private static final Pattern MARK = Pattern.compile("([._-]\\d(?:[\\dT_:-]|\\.(?=\\d))*+Z?)(\\.[A-Za-z]++)?");
    private static final Pattern LOGROTATE = Pattern.compile("\\.\\d{1,3}|-\\d{8}(\\d\\d|-\\d{10})?");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    /** Empty unless the file is named like a rotation of one of these logs. All are whole paths. */
    public static Optional<RotatedName> of(String file, Set<String> logs) {
        String name = uncompressed(file);
        Matcher mark = MARK.matcher(name);
        for (int at = name.length() - 2; at > name.lastIndexOf('/') + 1; at--) {
            if (mark.region(at, name.length()).matches()) {
                String extension = Objects.requireNonNullElse(mark.group(2), "");
                String log = name.substring(0, at) + extension;
                if (logs.contains(log)) {
                    return Optional.of(new RotatedName(log, style(mark.group(1), extension)));
                }
            }
        }
        return !name.equals(file) && logs.contains(name)
                ? Optional.of(new RotatedName(name, Style.OTHER))
                : Optional.empty();
    }

    /** What the names of one log's rotations have in common. */
    public static String shape(String file) {
        return DIGITS.matcher(uncompressed(file)).replaceAll("#");
    }

    private static Style style(String mark, String extension) {
        if (extension.isEmpty() && LOGROTATE.matcher(mark).matches()) {
            return Style.LOGROTATE;
        }
        return mark.chars().filter(Character::isDigit).count() >= 6 ? Style.DATED : Style.OTHER;
    }

    public static String uncompressed(String file) {
        return file.endsWith(".gz") ? file.substring(0, file.length() - 3) : file;
    }
}
