package dev.belfry.engine.alerting.store;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.belfry.engine.alerting.alert.state.TransactionalMap;
import dev.belfry.engine.alerting.store.database.Bulk;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.alerting.store.database.StoredJson;
import dev.belfry.notifiers.text.Ids;
import dev.belfry.rules.model.Key;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** A map as rows of JSON, under its name in the column {@code shelf}.
 * The names of its records' components are part of the stored format. */
record StoredMap<K, V>(String name, TransactionalMap<K, V> map, Class<K> keyType, Class<V> valueType) {

    /** @param body null for one that was removed */
    record Document(String map, String id, @Nullable String body) {}

    private static final int LONGEST_ID = 700;
    private static final String DIGEST = "#";

    private static final ObjectMapper MAPPER = StoredJson.MAPPER.copy().registerModule(keysAsFieldNames());

    static Map<String, StoredMap<?, ?>> byName(StoredMap<?, ?>... maps) {
        Map<String, StoredMap<?, ?>> byName = new LinkedHashMap<>();
        Stream.of(maps).forEach(map -> byName.put(map.name(), map));
        return byName;
    }

    void save(Handle handle, long revision, long now) {
        String upsert = """
                insert into documents (shelf, id, revision, changed_at, body) values (?, ?, ?, ?, ?)
                on conflict (shelf, id) do update
                set revision = excluded.revision, changed_at = excluded.changed_at, body = excluded.body""";
        Bulk.update(handle, upsert, List.copyOf(map.draft().entrySet()), change -> {
            String id = write(change.getKey());
            String body = change.getValue().map(StoredMap::write).orElse(null);
            if (isLong(id)) {
                handle.execute("delete from documents where shelf = ? and id = ?", name, id);
                body = body == null ? null : id + '\n' + body;
                id = digestOf(id);
            }
            return Bulk.row(name, id, revision, now, body);
        });
    }

    /** PostgreSQL cannot index a long id. Its row goes by a digest instead, and the id is the body's first line. */
    private static boolean isLong(String id) {
        return id.length() > LONGEST_ID;
    }

    private static String digestOf(String id) {
        return DIGEST + Ids.of(id);
    }

    void load(Document document) {
        String body = document.body();
        if (!document.id().startsWith(DIGEST)) {
            loadPlain(document);
        } else if (body != null) {
            int cut = body.indexOf('\n');
            loadPlain(new Document(name, body.substring(0, cut), body.substring(cut + 1)));
        } else {
            map.all().keySet().stream()
                    .filter(key -> digestOf(write(key)).equals(document.id()))
                    .forEach(map::remove);
        }
    }

    private void loadPlain(Document document) {
        try {
            K key = MAPPER.readValue(document.id(), keyType);
            if (document.body() == null) {
                map.remove(key);
            } else {
                map.put(key, MAPPER.readValue(document.body(), valueType));
            }
        } catch (JsonProcessingException e) {
            throw new StoreException("the state is damaged: the entry " + document.id() + " of its " + name
                    + " cannot be read; restore a backup");
        }
    }

    private static String write(Object value) {
        return StoredJson.write(MAPPER, value);
    }

    private static SimpleModule keysAsFieldNames() {
        return new SimpleModule()
                .addKeySerializer(Key.class, new JsonSerializer<Key>() {
                    @Override
                    public void serialize(Key key, JsonGenerator json, SerializerProvider provider) throws IOException {
                        json.writeFieldName(StoredJson.write(key));
                    }
                })
                .addKeyDeserializer(Key.class, new KeyDeserializer() {
                    @Override
                    public Key deserializeKey(String text, DeserializationContext context) {
                        return StoredJson.read(text, Key.class);
                    }
                });
    }
}
