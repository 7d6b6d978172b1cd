package dev.belfry.engine.querying.plan.rolling;

import dev.belfry.engine.querying.plan.Readings;
import dev.belfry.engine.querying.plan.scan.Scan;
import dev.belfry.engine.querying.plan.session.Session;
import dev.belfry.engine.querying.plan.session.Table;
import dev.belfry.engine.querying.plan.sql.TimeColumn;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The rolling windows of one source's {@code append_only} scans, within a bound on their memory. */
public final class RollingWindows {

    private static final int MAX_WINDOWS = 10_000;
    static final int MAX_GROUPS = 300_000;

    /** @param sql the scan without its bounds */
    private record WindowKey(String sql, TimeColumn time, Duration length, Duration behind, Duration lag) {}

    private final Map<WindowKey, RollingWindow> windows = new ConcurrentHashMap<>();
    private final AtomicInteger room = new AtomicInteger(MAX_GROUPS);
    private Instant swept = Instant.EPOCH;

    /** False if the scan must be read the plain way, as it is the first time, which may be the only one. */
    public boolean answer(Scan scan, Session session) {
        Table table = scan.table();
        WindowKey subject = new WindowKey(
                scan.select("0", false, scan.aggregates(), List.of()),
                table.time(),
                Objects.requireNonNull(scan.span().length()),
                Duration.between(Objects.requireNonNull(scan.span().end()), session.at()),
                table.which().lag());
        RollingWindow window = windows.get(subject);
        if (window == null && windows.size() < MAX_WINDOWS) {
            windows.putIfAbsent(subject, new RollingWindow(subject.length(), session.at(), room));
        }
        return window != null && window.answer(scan, session);
    }

    public List<Readings.BrokenPromise> brokenPromises() {
        return windows.values().stream()
                .flatMap(window -> Stream.ofNullable(window.broken()))
                .toList();
    }

    /** About hourly, drops the windows that no monitor uses any more. */
    public synchronized void sweep(Session session) {
        if (!session.trusts(swept)) {
            swept = session.at();
            windows.values().removeIf(window -> window.closeIfIdle(session.at()));
        }
    }
}
