package dev.belfry.engine.alerting.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.rules.config.Config;
import dev.belfry.rules.environment.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StateDatabaseTest {
    @TempDir
    Path scratch;

    @ParameterizedTest
    @EnumSource
    void keepsWhatWasCommittedAndNothingOfAFailedTransaction(TestState kind) {
        Config.State state = kind.fresh(scratch);
        try (StateDatabase database = StateDatabase.open(state)) {
            database.change(handle -> insert(handle, "kept", ""));
            assertThatThrownBy(() -> database.change(handle -> {
                        insert(handle, "dropped", "");
                        insert(handle, "kept", "a-routing-key");
                    }))
                    .isInstanceOf(StoreException.class)
                    .hasMessageStartingWith("cannot write the state in ")
                    .hasMessageNotContaining("a-routing-key");
        }
        try (StateDatabase database = StateDatabase.open(state)) {
            assertThat(names(database)).containsExactly("kept");
        }
    }

    @ParameterizedTest
    @EnumSource
    void readsWhileAWriteIsUnderWay(TestState kind) {
        try (StateDatabase database = StateDatabase.open(kind.fresh(scratch))) {
            database.change(handle -> {
                insert(handle, "uncommitted", "");
                assertThat(CompletableFuture.supplyAsync(() -> names(database)).join())
                        .isEmpty();
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLockLetsOneTransactionAtATimeReadAndThenWrite(TestState kind) {
        try (StateDatabase database = StateDatabase.open(kind.fresh(scratch))) {
            Runnable appendNext = () -> database.change(handle -> {
                database.lock(handle, "names");
                insert(handle, "n" + names(handle).size(), "");
            });
            IntStream.range(0, 20)
                    .mapToObj(i -> CompletableFuture.runAsync(appendNext, work -> new Thread(work).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
            assertThat(names(database)).hasSize(20);
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesStateFromANewerVersion(TestState kind) {
        Config.State state = kind.fresh(scratch);
        try (StateDatabase database = StateDatabase.open(state)) {
            database.change(handle -> handle.execute("""
                    insert into belfry_migrations (installed_rank, version, description, type, script, installed_by,
                                                   execution_time, success)
                    values (999, '999', 'later', 'SQL', 'V999__later.sql', 'someone', 0, true)"""));
        }
        assertThatThrownBy(() -> StateDatabase.open(state)).hasMessageContaining("written by a newer Belfry");
    }

    @Test
    void refusesASecondDaemonOnTheFolder() {
        Config.State state = TestState.SQLITE.fresh(scratch);
        try (StateDatabase first = StateDatabase.open(state)) {
            assertThatThrownBy(() -> StateDatabase.open(state)).hasMessageContaining("another Belfry is running");
            assertThat(names(first)).isEmpty();
        }
    }

    @Test
    void keepsItsFilesFromOtherUsersWhateverTheFolderIsCalled() throws IOException {
        Path folder = scratch.resolve("my state? 100% #1");
        try (StateDatabase database = StateDatabase.open(new Config.StateFolder(folder))) {
            database.change(handle -> insert(handle, "a", ""));
            assertThat(folder.resolve("belfry.db-wal")).isNotEmptyFile();
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.toList()) {
                    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .endsWith("------");
                }
            }
        }
    }

    @Test
    void saysThatTheDiskIsFullAndRecoversByItself() {
        try (StateDatabase database = StateDatabase.open(TestState.SQLITE.fresh(scratch))) {
            assertThatThrownBy(() -> database.change(handle -> {
                        insert(handle, "dropped", "");
                        handle.createQuery("pragma max_page_count = 1")
                                .mapTo(int.class)
                                .one();
                        insert(handle, "large", "x".repeat(1 << 20));
                    }))
                    .hasMessageEndingWith(": the disk is full");
            database.change(handle -> insert(handle, "later", ""));
            assertThat(names(database)).containsExactly("later");
        }
    }

    @Test
    void saysThatAFileIsNoDatabase() throws IOException {
        Files.writeString(scratch.resolve("belfry.db"), "some notes that were saved under the wrong name");
        assertThatThrownBy(() -> StateDatabase.open(new Config.StateFolder(scratch)))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("belfry.db is damaged; restore a backup");
    }

    @Test
    void doesNotRepeatAUrlThatItCannotRead() {
        Config.State state = new Config.StateServer(new Secret("postgres://belfry:hunter2@127.0.0.1/x"), null, null);
        assertThatThrownBy(() -> StateDatabase.open(state))
                .hasMessageContaining("jdbc:postgresql://HOST")
                .hasMessageNotContaining("hunter2");
    }

    private static void insert(Handle handle, String name, String text) {
        handle.execute("insert into routes (route, destination, settings) values (?, '', ?)", name, text);
    }

    private static List<String> names(StateDatabase database) {
        return database.read(StateDatabaseTest::names);
    }

    private static List<String> names(Handle handle) {
        return handle.createQuery("select route from routes")
                .mapTo(String.class)
                .list();
    }

    @Test
    void aReadThatComputesForLongKeepsItsTransactionOnPostgres(@TempDir Path scratch) {
        try (StateDatabase database = StateDatabase.open(TestState.POSTGRES.fresh(scratch))) {
            int answer = database.read(handle -> {
                handle.execute("set local idle_in_transaction_session_timeout = '3s'");
                LockSupport.parkNanos(Duration.ofMillis(3500).toNanos());
                return handle.select("select 7").mapTo(Integer.class).one();
            });
            assertThat(answer).isEqualTo(7);
        }
    }

    @Test
    void aStepThatComputesForLongKeepsItsTransactionOnPostgres(@TempDir Path scratch) {
        try (StateDatabase database = StateDatabase.open(TestState.POSTGRES.fresh(scratch))) {
            var state = new State(database, InstantSource.system());
            state.change(handle -> {
                handle.execute("set local idle_in_transaction_session_timeout = '3s'");
                LockSupport.parkNanos(Duration.ofMillis(3500).toNanos());
                state.notes().put("done", "yes");
            });
            assertThat(state.notes().committed()).containsEntry("done", "yes");
        }
    }
}
