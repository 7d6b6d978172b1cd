package dev.belfry.engine.querying.source.files;

import dev.belfry.engine.querying.source.files.follow.FollowedFile;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What is known of a text table's stored rows. It is committed with them, so no line is lost or read twice.
 *
 * @param reading the settings that decide which rows there are. With others, they are of no use
 * @param typing the settings that decide their types
 * @param batch counts the loads
 * @param slots how many numbered columns the rows have, some of which may be unused by now
 */
record TableState(
        String reading, String typing, int batch, int slots, List<StoredColumn> columns, List<FollowedFile> files) {
    private static final int STORE_VERSION = 1;

    static TableState empty(FileTable config) {
        Map<String, String> types = new TreeMap<>(config.types());
        List<String> dotted =
                types.keySet().stream().filter(name -> name.contains(".")).toList();
        String pattern = config.pattern() == null
                ? null
                : config.pattern().regex() + config.pattern().columns();
        return new TableState(
                Arrays.asList(STORE_VERSION, config.path(), config.format(), pattern, dotted)
                        .toString(),
                Arrays.asList(config.dateFormat(), config.decimal(), types).toString(),
                0,
                0,
                List.of(),
                List.of());
    }

    TableState withFiles(List<FollowedFile> others) {
        return new TableState(reading, typing, batch, slots, columns, others);
    }
}
