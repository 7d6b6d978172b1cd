package dev.belfry.rules.yaml;

import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.RowPath;

/** A position in a file. Lines and columns count from 1. */
public record Place(String file, int line, int column) {
    public static Place startOf(String file) {
        return new Place(file, 1, 1);
    }

    public Problem error(String cause) {
        return Problem.error(file, line, column, cause);
    }

    public Problem warning(String cause) {
        return new Problem(file, line, column, cause, Problem.Level.WARNING);
    }

    @Override
    public String toString() {
        return RowPath.isRow(file) ? RowPath.shown(file) : file + ":" + line;
    }
}
