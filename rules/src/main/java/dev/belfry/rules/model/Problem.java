package dev.belfry.rules.model;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * One mistake in a file. Lines and columns count from 1.
 *
 * @param cause what is wrong, and the likely fix
 */
public record Problem(String file, int line, int column, String cause, Level level) {
    public enum Level {
        ERROR,
        WARNING
    }

    public static Problem error(String file, int line, int column, String cause) {
        return new Problem(file, line, column, cause, Level.ERROR);
    }

    /** Each once, by file and position. */
    public static List<Problem> inOrder(Collection<Problem> problems) {
        return problems.stream()
                .distinct()
                .sorted(Comparator.comparing(Problem::file)
                        .thenComparingInt(Problem::line)
                        .thenComparingInt(Problem::column))
                .toList();
    }

    public boolean isError() {
        return level == Level.ERROR;
    }

    @Override
    public String toString() {
        String place = RowPath.isRow(file) ? RowPath.shown(file) : file + ":" + line + ":" + column;
        return place + ": " + (isError() ? "" : "warning: ") + cause;
    }
}
