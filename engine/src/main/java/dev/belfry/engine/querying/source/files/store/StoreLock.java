package dev.belfry.engine.querying.source.files.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock file beside a store. Each write locks a byte of its own, so writes do not wait for one another. A backup, in
 * another process, locks all of those bytes. Closing it ends every lock.
 */
final class StoreLock implements Closeable {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration PAUSE = Duration.ofMillis(20);

    private final Path path;
    private final FileChannel channel;
    private final AtomicLong writes = new AtomicLong();

    StoreLock(Path folder) throws IOException {
        this.path = folder.resolve("rows.lock");
        this.channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    /** After a change of configuration the earlier store may still be open, and DuckDB keeps out only other processes. */
    void awaitEarlierStore() throws IOException {
        lock(0, 1);
    }

    FileLock beginWrite() throws IOException {
        return lock(writes.incrementAndGet(), 1);
    }

    void stopWrites() throws IOException {
        lock(1, Long.MAX_VALUE - 1);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    /** It polls, because an interrupt in {@link FileChannel#lock} would close the channel and end the other locks. */
    private FileLock lock(long position, long size) throws IOException {
        for (long tries = PATIENCE.dividedBy(PAUSE);
                tries > 0 && !Thread.currentThread().isInterrupted();
                tries--) {
            try {
                FileLock lock = channel.tryLock(position, size, false);
                if (lock != null) {
                    return lock;
                }
            } catch (OverlappingFileLockException heldInThisProcess) {
                // It is waited for in the same way.
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        throw new IOException(path + " is still locked, by a backup or by a long read");
    }
}
