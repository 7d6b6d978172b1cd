package dev.belfry.engine.querying.source.files.store;

import dev.belfry.engine.querying.source.files.follow.FollowedFile;
import dev.belfry.engine.querying.source.files.typing.StoredColumn;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;

/**
 * What is known of a text table's stored rows. It is committed with them, so no line is lost or read twice.
 *
 * @param reading the settings that decide which rows there are. With others, the rows are of no use
 * @param typing the settings that decide their types
 * @param batch counts the loads
 */
public record TableState(
        String reading, String typing, int batch, List<StoredColumn> columns, List<FollowedFile> files) {

    static TableState empty(FileTable config) {
        List<String> dotted = config.types().keySet().stream()
                .filter(name -> name.contains("."))
                .sorted()
                .toList();
        String reading = Arrays.asList(config.path(), config.format(), config.pattern(), dotted)
                .toString();
        return new TableState(reading, "", 0, List.of(), List.of());
    }

    static String typing(FileTable config, ZoneId zone) {
        ZoneId used = config.format() == FileTable.Format.SYSLOG ? zone : null;
        return Arrays.asList(config.dateFormat(), config.decimal(), new TreeMap<>(config.types()), used)
                .toString();
    }

    TableState withFiles(List<FollowedFile> others) {
        return new TableState(reading, typing, batch, columns, others);
    }
}
