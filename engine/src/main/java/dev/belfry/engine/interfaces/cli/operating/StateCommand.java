package dev.belfry.engine.interfaces.cli.operating;

import dev.belfry.engine.alerting.store.database.Backup;
import dev.belfry.engine.alerting.store.database.Move;
import dev.belfry.engine.interfaces.cli.frame.AlignedTable;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.rules.config.Config;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(subcommands = {StateCommand.BackUp.class, StateCommand.MoveToServer.class})
public final class StateCommand {

    @Command(name = "backup", description = "Copy the SQLite state to a new file, also while the daemon runs.")
    static final class BackUp implements Subcommand {
        @Parameters(paramLabel = "FILE", description = "The file to write. It holds secrets.")
        Path file = Path.of("");

        @Override
        public Exit run(Context context) throws IOException {
            if (!(context.config().state().get() instanceof Config.StateFolder state)) {
                throw CommandException.badUsage("this state is in PostgreSQL; back it up with pg_dump");
            }
            Backup.write(state.folder(), file);
            context.terminal()
                    .note("Wrote " + file + ". To restore it, save it as belfry.db in an empty state folder.");
            return Exit.FINE;
        }
    }

    @Command(name = "move", description = "Copy a state folder into the empty PostgreSQL state that belfry.yaml names.")
    static final class MoveToServer implements Subcommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "FOLDER",
                description = "The state folder, whose daemon is stopped. Default: `state` beside belfry.yaml.")
        @Nullable
        Path folder;

        @Override
        public Exit run(Context context) {
            Config config = context.config();
            if (!(config.state().get() instanceof Config.StateServer server)) {
                throw CommandException.badUsage(
                        "first set `state` in belfry.yaml to the url, user and password of the PostgreSQL database");
            }
            List<Move.Copied> copied = Move.copy(folder == null ? config.home().resolve("state") : folder, server);
            context.show(copied, terminal -> {
                var table = new AlignedTable("TABLE", "ROWS");
                copied.forEach(one -> table.row(one.table(), one.rows()));
                terminal.print(table);
                terminal.note("Moved the state to PostgreSQL. Start the nodes now; the folder is no longer used.");
            });
            return Exit.FINE;
        }
    }
}
