package dev.belfry.rules.text;

import java.util.Collection;

/** Name patterns in which {@code *} stands for any run of characters. */
public final class Globs {
    /** The most names or globs in one list. Each is tried on every name that the list may match. */
    public static final int MAX_LISTED = 1_000;

    private Globs() {}

    public static boolean matches(String glob, String name) {
        return matches(glob, name, false);
    }

    public static boolean anyMatches(Collection<String> globs, String name) {
        // Every team's globs may be tried on every source, and a stream costs several times what a match does.
        for (String glob : globs) {
            if (matches(glob, name)) {
                return true;
            }
        }
        return false;
    }

    public static boolean matches(String glob, String name, boolean ignoreCase) {
        int first = glob.indexOf('*');
        if (first < 0) {
            return ignoreCase ? glob.equalsIgnoreCase(name) : glob.equals(name);
        }
        int last = glob.lastIndexOf('*');
        int suffix = glob.length() - last - 1;
        int end = name.length() - suffix;
        if (end < first
                || !name.regionMatches(ignoreCase, 0, glob, 0, first)
                || !name.regionMatches(ignoreCase, end, glob, last + 1, suffix)) {
            return false;
        }
        // Each part between two stars takes the first place where it fits.
        int at = first;
        for (int star = first; star < last; star = glob.indexOf('*', star + 1)) {
            int length = glob.indexOf('*', star + 1) - star - 1;
            while (at + length <= end && !name.regionMatches(ignoreCase, at, glob, star + 1, length)) {
                at++;
            }
            at += length;
        }
        return at <= end;
    }
}
