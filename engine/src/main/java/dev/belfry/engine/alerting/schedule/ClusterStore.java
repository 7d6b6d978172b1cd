package dev.belfry.engine.alerting.schedule;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.quartz.TriggerKey;
import org.quartz.impl.jdbcjobstore.DriverDelegate;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.impl.jdbcjobstore.NoSuchDelegateException;
import org.quartz.impl.jdbcjobstore.PostgreSQLDelegate;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Quartz's clustered job store, in which a node takes only the triggers of slots that it holds. While nodes have
 * different rules, a run therefore goes to a node that can do it. Public because Quartz configures it by
 * reflection.
 */
public final class ClusterStore extends JobStoreTX {
    // Quartz stores the name of the job's class, and never again fires a trigger whose class a node could not load.
    // So this name changes whenever that class moves, and nodes of two versions keep their schedules apart.
    private static final String CLUSTER = "belfry-2";
    // Quartz presumes a node dead 7.5 s after it misses a check-in.
    private static final long CHECK_IN_MILLIS = 1000;

    private final Supplier<Set<String>> heldSlots;
    private @Nullable HeldOnly queries;

    ClusterStore(String node, DataSource state, Supplier<Set<String>> heldSlots) {
        this.heldSlots = heldSlots;
        DBConnectionManager.getInstance().addConnectionProvider(node, new Borrowed(state));
        setDataSource(node);
        setIsClustered(true);
        setClusterCheckinInterval(CHECK_IN_MILLIS);
        setDbRetryInterval(CHECK_IN_MILLIS);
        setAcquireTriggersWithinLock(true);
        setMakeThreadsDaemons(true);
    }

    /** Quartz would log as this class, and so print its stack traces as ours. */
    @Override
    protected Logger getLog() {
        return LoggerFactory.getLogger(JobStoreTX.class);
    }

    /** Schedulers in one JVM need different names, yet those of one cluster must store the same. */
    @Override
    public void setInstanceName(String node) {
        super.setInstanceName(CLUSTER);
    }

    @Override
    protected synchronized DriverDelegate getDelegate() throws NoSuchDelegateException {
        if (queries == null) {
            queries = new HeldOnly();
            queries.initialize(getLog(), tablePrefix, instanceName, instanceId, getClassLoadHelper(), false, null);
            queries.addTriggerPersistenceDelegate(new SlotTrigger.Stored());
        }
        return queries;
    }

    private final class HeldOnly extends PostgreSQLDelegate {
        @Override
        public List<TriggerKey> selectTriggerToAcquire(
                Connection connection, long noLaterThan, long noEarlierThan, int maxCount) throws SQLException {
            try (PreparedStatement due = connection.prepareStatement("""
                    select trigger_name, trigger_group from qrtz_triggers
                    where sched_name = ? and trigger_state = 'WAITING' and next_fire_time <= ? and job_name = any (?)
                    order by next_fire_time limit ?""")) {
                due.setString(1, CLUSTER);
                due.setLong(2, noLaterThan);
                due.setObject(3, heldSlots.get().toArray(String[]::new));
                due.setInt(4, maxCount);
                try (ResultSet rows = due.executeQuery()) {
                    List<TriggerKey> keys = new ArrayList<>();
                    while (rows.next()) {
                        keys.add(new TriggerKey(rows.getString(1), rows.getString(2)));
                    }
                    return keys;
                }
            }
        }
    }

    private record Borrowed(DataSource pool) implements ConnectionProvider {
        @Override
        public Connection getConnection() throws SQLException {
            return pool.getConnection();
        }

        @Override
        public void initialize() {}

        @Override
        public void shutdown() {}
    }
}
