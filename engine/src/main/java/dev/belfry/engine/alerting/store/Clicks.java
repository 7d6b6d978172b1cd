package dev.belfry.engine.alerting.store;

import dev.belfry.notifiers.slack.Click;
import dev.belfry.notifiers.text.Ids;
import java.util.Comparator;
import java.util.List;

/** The button presses that Slack was told have arrived. Each stays until it has been acted on, by any node. */
public record Clicks(StateDatabase database) {

    /** @param destination the one whose app it came by */
    public record Received(String id, String destination, Click click) {}

    public void add(String destination, Click click) {
        var received = new Received(
                Ids.of(click.user() + " " + click.at() + " " + click.button() + " " + click.incident()),
                destination,
                click);
        database.change(handle -> handle.execute(
                "insert into clicks values (?, ?) on conflict do nothing", received.id(), StoredJson.write(received)));
    }

    /** Oldest first. */
    public List<Received> waiting() {
        return database
                .read(handle -> handle.select("select click from clicks")
                        .mapTo(String.class)
                        .list())
                .stream()
                .map(json -> StoredJson.read(json, Received.class))
                .sorted(Comparator.comparing(received -> received.click().at()))
                .toList();
    }

    public void remove(Received received) {
        database.change(handle -> handle.execute("delete from clicks where id = ?", received.id()));
    }
}
