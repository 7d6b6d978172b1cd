package dev.belfry.engine.interfaces.cli.oncall;

import dev.belfry.engine.support.Words;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that pick alerts. */
final class AlertOptions {
    @Parameters(arity = "0..1", paramLabel = "MONITOR", description = "A name, or a glob such as 'billing-*'.")
    @Nullable
    String monitor;

    @Option(names = "--source", paramLabel = "NAME", description = "Only on this source.")
    @Nullable
    String source;

    @Option(names = "--key", paramLabel = "NAME=VALUE", description = "Only keys with this part. Repeatable.")
    Map<String, String> key = new LinkedHashMap<>();

    @Option(names = "--label", paramLabel = "NAME=VALUE", description = "Only monitors with this label. Repeatable.")
    Map<String, String> labels = new LinkedHashMap<>();

    boolean isEmpty() {
        return monitor == null && source == null && key.isEmpty() && labels.isEmpty();
    }

    /** As the API's query parameters. */
    String query() {
        StringJoiner query = new StringJoiner("&", "?", "");
        BiConsumer<String, String> add = (name, value) -> query.add(name + "=" + Words.inUrl(value));
        Optional.ofNullable(monitor).ifPresent(name -> add.accept("monitor", name));
        Optional.ofNullable(source).ifPresent(name -> add.accept("source", name));
        key.forEach((name, value) -> add.accept("key", name + "=" + value));
        labels.forEach((name, value) -> add.accept("label", name + "=" + value));
        return query.toString();
    }
}
