package dev.belfry.rules.java;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

public final class Jars {
    private Jars() {}

    /** A loader for the jars in a folder, which need not exist. */
    public static URLClassLoader in(Path folder, ClassLoader parent) throws IOException {
        List<URL> jars = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.jar")) {
                for (Path file : files) {
                    jars.add(file.toUri().toURL());
                }
            }
        }
        jars.sort(Comparator.comparing(URL::toString));
        return new URLClassLoader(jars.toArray(URL[]::new), parent);
    }
}
