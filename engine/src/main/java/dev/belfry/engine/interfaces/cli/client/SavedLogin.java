package dev.belfry.engine.interfaces.cli.client;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What {@code belfry login} keeps in the person's home folder. */
record SavedLogin(String url, String token) {

    static Optional<SavedLogin> read(Context context) throws IOException {
        Path file = file(context).filter(Files::exists).orElse(null);
        if (file == null) {
            return Optional.empty();
        }
        List<String> lines = Files.readAllLines(file);
        return lines.size() == 2 ? Optional.of(new SavedLogin(lines.get(0), lines.get(1))) : Optional.empty();
    }

    void write(Context context) throws IOException {
        Path file = file(context)
                .orElseThrow(() -> CommandException.failed("there is nowhere to keep the login; set HOME"));
        Path folder = Files.createDirectories(Objects.requireNonNull(file.getParent()));
        // Only its owner can read a temporary file, from the moment that it is created.
        Path draft = Files.createTempFile(folder, "login", null);
        Files.move(Files.write(draft, List.of(url, token)), file, StandardCopyOption.ATOMIC_MOVE);
    }

    static void delete(Context context) throws IOException {
        Files.delete(file(context).orElseThrow());
    }

    private static Optional<Path> file(Context context) {
        Map<String, String> environment = context.environment();
        return Optional.ofNullable(environment.get("XDG_CONFIG_HOME"))
                .filter(folder -> !folder.isEmpty())
                .map(Path::of)
                .or(() -> Optional.ofNullable(environment.get("HOME")).map(home -> Path.of(home, ".config")))
                .map(folder -> folder.resolve("belfry/login"));
    }
}
