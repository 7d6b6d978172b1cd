package dev.belfry.engine.alerting.store;

import dev.belfry.engine.querying.source.TestPostgres;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.environment.Secret;
import java.nio.file.Path;

/** New, empty state of either kind. */
public enum TestState {
    SQLITE,
    POSTGRES;

    /** Opening the result again stands for a restart, or with PostgreSQL for a second node. */
    public Config.State fresh(Path scratch) {
        return this == SQLITE
                ? new Config.StateFolder(scratch.resolve("state"))
                : new Config.StateServer(new Secret(TestPostgres.newDatabase()), null, null);
    }
}
