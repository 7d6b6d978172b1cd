package dev.belfry.engine.alerting.store;

import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoredJson;
import java.util.List;

/** The clicks of a cluster. */
record ClickRows(StateDatabase database) implements Clicks {
    @Override
    public void add(Received received) {
        database.change(handle -> handle.execute(
                "insert into clicks values (?, ?) on conflict do nothing", received.id(), StoredJson.write(received)));
    }

    @Override
    public List<Received> waiting() {
        return database.read(handle -> handle.select("select click from clicks")
                .map((row, context) -> StoredJson.read(row.getString(1), Received.class))
                .list());
    }

    @Override
    public void remove(Received received) {
        database.change(handle -> handle.execute("delete from clicks where id = ?", received.id()));
    }
}
