package dev.belfry.engine.querying.source.files.text;

/**
 * One line of a file, without its end.
 *
 * @param number from 1
 * @param start where its first byte is
 * @param ended false for a last line that has no line end
 * @param plain whether it is printable ASCII without a backslash, so that no cell of it needs to be escaped
 */
public record Line(String text, long number, long start, boolean ended, boolean plain, Fault fault) {
    public enum Fault {
        NONE,
        /** Each byte that is not UTF-8 has become U+FFFD. */
        NOT_UTF_8,
        /** Its text is left out. */
        TOO_LONG
    }
}
