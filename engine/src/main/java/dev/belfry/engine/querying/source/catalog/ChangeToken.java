package dev.belfry.engine.querying.source.catalog;

/**
 * What a catalog shows of the writes to one table.
 *
 * @param storage changes when the table is rebuilt or truncated
 * @param writes a count of writes or the time of the last one; 0 if the database knows of none
 * @param epoch changes when the database may have forgotten {@code writes}, as at a restart
 */
public record ChangeToken(String storage, long writes, String epoch) {
    /** For a database that never forgets. */
    public static ChangeToken of(long writes) {
        return new ChangeToken("", writes, "");
    }

    /** For a text that differs after each write. */
    public static ChangeToken ofVersion(String version) {
        return new ChangeToken("", Integer.toUnsignedLong(version.hashCode()) + 1, version);
    }

    /** Whether the table was written in between. A counter that was only reset shows no write. */
    public boolean showsWriteSince(ChangeToken earlier) {
        return epoch.equals(earlier.epoch)
                ? !storage.equals(earlier.storage) || writes > earlier.writes
                : writes != earlier.writes && writes != 0;
    }
}
