package dev.belfry.engine.querying.plan.session;

import dev.belfry.rules.model.Monitor;
import java.util.List;

/** One statement that serves several jobs. It answers all of them, or throws. */
public record SharedStatement<J extends SharedStatement.Job>(List<J> jobs, Runnable run) {

    /** One monitor's part in it. */
    public interface Job {
        MonitorTable table();

        /** Pieces of its SQL that can be selected on their own. If the database refuses one, the job cannot run. */
        default List<String> pieces() {
            return List.of();
        }

        void fail(RuntimeException failure);
    }

    public static List<Monitor> monitors(List<? extends Job> jobs) {
        return jobs.stream().map(job -> job.table().monitor()).toList();
    }
}
