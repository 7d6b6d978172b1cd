package dev.belfry.engine.querying.source.files;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.belfry.engine.querying.source.files.typing.TypedColumn;
import java.io.IOException;

/** The stored form of a {@link TableState} and its files. Only the daemon loads this. */
final class StateJson {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .registerSubtypes(TypedColumn.class.getPermittedSubclasses())
            .build();

    private StateJson() {}

    static String write(Object state) throws IOException {
        return JSON.writeValueAsString(state);
    }

    static <T> T read(String json, Class<T> type) throws IOException {
        return JSON.readValue(json, type);
    }
}
