package dev.belfry.engine.alerting.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.belfry.engine.alerting.alert.Incident;
import dev.belfry.engine.alerting.alert.MonitorAlerts;
import dev.belfry.engine.alerting.alert.Run;
import dev.belfry.engine.alerting.alert.Silence;
import dev.belfry.engine.alerting.alert.TimelineEntry;
import dev.belfry.engine.alerting.alert.state.StoredMemory;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.view.Views;
import dev.belfry.engine.alerting.store.State;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.MonitorId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * State that a release has written must open in every later one. Never edit a dump: when the format grows, add another.
 * Each was written at 10:03 on the first day of a {@link TestNode}, with more destinations than a node has.
 */
@ParameterizedClass
@ValueSource(strings = "/stored/0.1.sql")
class StoredStateTest {
    private static final Map<String, Class<?>> MAPS = Map.of(
            "books", MonitorAlerts.class,
            "runs", Run.class,
            "recalls", StoredMemory.class,
            "silences", Silence.class,
            "rules", State.Rules.class,
            "rows", State.ForEachRows.class);

    @Parameter
    String dump;

    private final TestNode.World world = new TestNode.World();
    private TestNode node;

    @BeforeEach
    void restore(@TempDir Path home) throws IOException, SQLException {
        Path file = Files.createDirectory(home.resolve("state")).resolve("belfry.db");
        try (InputStream sql = getClass().getResourceAsStream(dump);
                Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(new String(sql.readAllBytes(), StandardCharsets.UTF_8));
        }
        world.now = Instant.parse("2026-03-02T10:03:00Z");
        node = new TestNode(home, world, "", "monitors: []");
    }

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void everyIncidentEndsWithOneResolveAfterWhatWasStillOwed() {
        List<String> open = node.engine().alertState().alertsByMonitor().committed().values().stream()
                .flatMap(monitorAlerts -> monitorAlerts.incidents().stream())
                .map(Incident::id)
                .toList();
        List<String> owed = texts("select incident from outbox where finished_at is null and event = 'TRIGGER'");

        node.minute();
        node.minute();

        assertThat(heard(Event.TRIGGER)).isNotEmpty().containsExactlyInAnyOrderElementsOf(owed);
        assertThat(heard(Event.RESOLVE)).containsAll(open).doesNotHaveDuplicates();
        assertThat(node.engine().alertState().alertsByMonitor().committed()).isEmpty();
        assertThat(texts("select incident from receipts where closed_at is null"))
                .isEmpty();
        assertThat(texts("select incident from outbox where finished_at is null"))
                .isEmpty();
        assertThat(Views.of(node.engine(), Caller.OPERATOR).silences())
                .extracting(Silence::reason)
                .containsExactly("migration");
    }

    /** The daemon skips a field that it does not know, so one that was renamed would be lost without a word. */
    @Test
    void everyStoredFieldIsStillKnown() throws JsonProcessingException {
        for (Map.Entry<String, Class<?>> map : MAPS.entrySet()) {
            readStrictly(
                    "select body from documents where body is not null and shelf = '" + map.getKey() + "'",
                    map.getValue());
        }
        readStrictly("select id from documents where shelf = 'runs'", MonitorId.class);
        readStrictly("select entry from timeline", TimelineEntry.class);
        readStrictly("select notification from outbox", Notification.class);
    }

    private void readStrictly(String query, Class<?> type) throws JsonProcessingException {
        ObjectMapper strict = StoredJson.MAPPER
                .copy()
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .registerModule(new SimpleModule().addKeyDeserializer(Key.class, new KeyDeserializer() {
                    @Override
                    public Key deserializeKey(String text, DeserializationContext context) {
                        return StoredJson.read(text, Key.class);
                    }
                }));
        List<String> stored = texts(query);
        assertThat(stored).isNotEmpty();
        for (String json : stored) {
            assertThat(strict.readValue(json, type)).isNotNull();
        }
    }

    private List<String> heard(Event event) {
        return world.heard.stream()
                .map(TestNode.Heard::notification)
                .filter(message -> message.event() == event)
                .map(Notification::incident)
                .toList();
    }

    private List<String> texts(String query) {
        return node.engine()
                .store()
                .database()
                .read(handle -> handle.select(query).mapTo(String.class).list());
    }
}
