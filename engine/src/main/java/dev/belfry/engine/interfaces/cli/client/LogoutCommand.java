package dev.belfry.engine.interfaces.cli.client;

import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import java.io.IOException;

public final class LogoutCommand implements Subcommand {
    @Override
    public Exit run(Context context) throws IOException {
        SavedLogin login = SavedLogin.read(context).orElse(null);
        if (login == null) {
            context.terminal().note("Nobody is logged in.");
        } else {
            // The file goes first, so that a daemon which is down or gone keeps nobody logged in here.
            SavedLogin.delete(context);
            new DaemonClient(login.url(), login.token()).call("DELETE", "/login", null);
            context.terminal().note("Logged out of " + login.url() + ".");
        }
        return Exit.FINE;
    }
}
