package dev.belfry.engine.interfaces.cli.generating;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;

/** Four weeks of an hourly and a daily job, with a few incidents. The last of them is still going on. */
final class SampleLog {
    private static final int HOURS = 28 * 24;
    private static final List<String> TENANTS = List.of("acme", "globex", "initech");

    private final StringBuilder csv = new StringBuilder("finished_at,tenant,job,status,duration_s\n");
    private final Random random = new Random(1);

    private SampleLog() {}

    static String endingAt(Instant now) {
        SampleLog log = new SampleLog();
        // The last runs have just ended, so the healthy tenants stay fresh for as long as the tutorial takes.
        Instant nextStart = now.truncatedTo(ChronoUnit.MINUTES).plus(55, ChronoUnit.MINUTES);
        for (int hoursAgo = HOURS; hoursAgo > 0; hoursAgo--) {
            Instant start = nextStart.minus(hoursAgo, ChronoUnit.HOURS);
            for (String tenant : TENANTS) {
                log.hour(start, hoursAgo, tenant);
            }
        }
        return log.csv.toString();
    }

    private void hour(Instant start, int hoursAgo, String tenant) {
        boolean stopped = tenant.equals("initech") && hoursAgo <= 4;
        boolean outage = tenant.equals("globex") && hoursAgo >= 120 && hoursAgo < 128;
        boolean failed = tenant.equals("acme") && hoursAgo == 50;
        boolean slow = tenant.equals("acme") && hoursAgo == 80;
        if (!stopped && !outage) {
            run(start, tenant, "ingest", failed ? "FAILED" : "SUCCEEDED", slow ? 2_400 : 90 + random.nextInt(60));
        }
        if (hoursAgo % 24 == 6) {
            run(start, tenant, "report", "SUCCEEDED", 200 + random.nextInt(90));
        }
    }

    private void run(Instant start, String tenant, String job, String status, int seconds) {
        csv.append(String.join(",", start.plusSeconds(seconds).toString(), tenant, job, status, seconds + "\n"));
    }
}
