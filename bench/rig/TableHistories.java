import dev.belfry.engine.alerting.store.StoredSeries;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.querying.watch.TableHistory;
import dev.belfry.engine.querying.watch.table.Day;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.TableId;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Random;

/** Stores 90 days of history for the tables dw.t0 and up of the source db. Arguments: the state folder, and how many. */
public class TableHistories {
    public static void main(String[] arguments) {
        Random random = new Random(1);
        Instant today = Instant.now().truncatedTo(ChronoUnit.DAYS);
        try (StateDatabase state = StateDatabase.open(new Config.StateFolder(Path.of(arguments[0])))) {
            TableHistory history = new TableHistory(new StoredSeries(state), "db", ZoneOffset.UTC);
            for (int table = 0; table < Integer.parseInt(arguments[1]); table++) {
                long rows = 1_000_000;
                for (int ago = 90; ago > 0; ago--) {
                    // One table in five loads every hour, and the others every night.
                    BigInteger loads = BigInteger.ZERO;
                    for (int hour = 0; hour < (table % 5 == 0 ? 24 : 1); hour++) {
                        loads = loads.setBit(12 * hour + table % 7 + random.nextInt(4));
                    }
                    long added = 9_000 + random.nextInt(2_000);
                    Instant start = today.minus(ago, ChronoUnit.DAYS);
                    history.add(
                            TableId.of("dw", "t" + table),
                            new Day(start, loads, rows, rows + added, null, added, false, false));
                    rows += added;
                }
                if (table % 500 == 499) {
                    history.flush();
                }
            }
            history.flush();
        }
    }
}
