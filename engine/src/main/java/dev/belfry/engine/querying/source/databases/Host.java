package dev.belfry.engine.querying.source.databases;

import dev.belfry.engine.querying.source.files.FileSource;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What a source needs from the Belfry that it runs in.
 *
 * @param home the folder of {@code belfry.yaml}
 * @param files the configured files of a source, by its name
 * @param scrub takes the secrets out of a message
 */
record Host(Path home, Function<String, Optional<FileSource>> files, UnaryOperator<String> scrub) {}
