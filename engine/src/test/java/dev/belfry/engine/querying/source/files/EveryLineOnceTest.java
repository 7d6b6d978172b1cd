package dev.belfry.engine.querying.source.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.config.SourceConfig.FileTable.Format;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random writes, rotations, deletions and restarts lose no line and count none twice. */
class EveryLineOnceTest extends FileSourceFixture {
    private static final int SEEDS = Integer.getInteger("belfry.seeds", 10);
    private static final int STEPS = 50;
    private static final int KEPT_ROTATIONS = 3;

    private enum Style {
        CSV,
        JSON,
        LOGFMT,
        PATTERN,
        GLOB
    }

    private Random random;
    private Style style;
    private int written;
    private String unwritten = "";
    private int rotationsUnseen;

    static IntStream seeds() {
        return IntStream.range(10, 10 + SEEDS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyLineCountsOnce(int seed) throws IOException {
        random = new Random(seed);
        style = Style.values()[seed % Style.values().length];
        inDaemon = true;
        startFile();
        writeLines(1);
        switch (style) {
            case CSV, JSON -> open("app.log", null);
            case LOGFMT -> open("app.log", Format.LOGFMT);
            case GLOB -> open("app.log*", Format.LOGFMT);
            case PATTERN -> openWithPattern("app.log", "line (?<n>\\d+) (?<note>.*)");
        }
        check();
        for (int step = 0; step < STEPS; step++) {
            int choice = random.nextInt(20);
            if (choice < 6) {
                writeLines(random.nextBoolean() ? random.nextInt(4) : random.nextInt(150));
            } else if (choice < 8) {
                writePartOfALine();
            } else if (choice < 12) {
                rotate(true);
            } else if (choice < 14) {
                compress(true);
            } else if (choice < 15) {
                restart();
            } else {
                check();
            }
        }
        writeLines(1);
        check();
    }

    @Test
    void soDoesEveryLineOfALogThatRotatesWhileItIsRead() throws IOException {
        inDaemon = true;
        style = Style.LOGFMT;
        random = new Random(0);
        writeLines(1);
        now = Instant.now();
        open("app.log", Format.LOGFMT);
        query("SELECT 1 FROM app");
        Semaphore turns = new Semaphore(0);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            try {
                for (int turn = 0; turn < 4 * SEEDS; turn++) {
                    turns.acquireUninterruptibly();
                    writeLines(random.nextInt(200));
                    rotationsUnseen = 0;
                    rotate(false);
                    compress(false);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        while (!writer.isDone()) {
            if (turns.hasQueuedThreads()) {
                turns.release();
            }
            assertThat(query("SELECT count(*) - count(DISTINCT n) FROM app")).containsExactly("0");
        }
        writer.join();
        check();
    }

    private void check() {
        boolean still = random.nextBoolean();
        now = Instant.now().plusSeconds(still ? 60 : 0);
        rotationsUnseen = 0;
        if (unwritten.isEmpty()) {
            String withBothLines =
                    style == Style.PATTERN || style == Style.CSV ? "count(*) FILTER (note LIKE 'é%more')" : "count(*)";
            assertThat(query("SELECT count(*), count(DISTINCT n), max(n), " + withBothLines + " FROM app"))
                    .containsExactly("%1$s|%1$s|%1$s|%1$s".formatted(written));
        } else {
            assertThat(Integer.parseInt(query("SELECT count(*) FROM app").get(0)))
                    .isBetween(written - 1, written);
        }
    }

    private String nextLine() {
        return switch (style) {
            case CSV -> "%s,\"é\r\nmore\"\r\n".formatted(++written);
            case JSON -> "{\"n\":%s,\"note\":\"é\"}\n".formatted(++written);
            case LOGFMT, GLOB -> "n=%s note=\"é\"\n".formatted(++written);
            case PATTERN -> "line %s é\n  more\n".formatted(++written);
        };
    }

    private void writeLines(int count) throws IOException {
        StringBuilder text = new StringBuilder(unwritten);
        unwritten = "";
        IntStream.range(0, count).forEach(i -> text.append(nextLine()));
        append("app.log", text.toString());
    }

    private void writePartOfALine() throws IOException {
        writeLines(0);
        String line = nextLine();
        int cut = 1 + random.nextInt(line.length() - 1);
        append("app.log", line.substring(0, cut));
        unwritten = line.substring(cut);
    }

    private void startFile() throws IOException {
        write("app.log", style == Style.CSV ? "n,note\r\n" : "");
    }

    /** As logrotate does, with the table perhaps read in the middle of it. */
    private void rotate(boolean mayCheck) throws IOException {
        writeLines(0);
        if (++rotationsUnseen > KEPT_ROTATIONS) {
            check();
            rotationsUnseen = 1;
        }
        for (String suffix : List.of("", ".gz")) {
            Files.deleteIfExists(home.resolve("app.log." + KEPT_ROTATIONS + suffix));
            for (int age = KEPT_ROTATIONS - 1; age >= 1; age--) {
                if (Files.exists(home.resolve("app.log." + age + suffix))) {
                    move("app.log." + age + suffix, "app.log." + (age + 1) + suffix);
                }
            }
        }
        if (random.nextBoolean()) {
            move("app.log", "app.log.1");
        } else {
            byte[] all = Files.readAllBytes(home.resolve("app.log"));
            Files.write(home.resolve("app.log.1"), Arrays.copyOf(all, random.nextInt(all.length + 1)));
            sometimesCheck(mayCheck);
            Files.write(home.resolve("app.log.1"), all);
        }
        sometimesCheck(mayCheck);
        startFile();
    }

    private void compress(boolean mayCheck) throws IOException {
        String name = "app.log." + (1 + random.nextInt(KEPT_ROTATIONS));
        if (Files.exists(home.resolve(name))) {
            byte[] all = zipped(Files.readAllBytes(home.resolve(name)));
            Files.write(home.resolve(name + ".gz"), Arrays.copyOf(all, random.nextInt(all.length + 1)));
            sometimesCheck(mayCheck);
            gzip(name);
        }
    }

    private void sometimesCheck(boolean mayCheck) {
        if (mayCheck && random.nextInt(3) == 0) {
            check();
        }
    }
}
