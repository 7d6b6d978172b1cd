package dev.belfry.engine.interfaces.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.interfaces.cli.frame.Exit;
import dev.belfry.engine.interfaces.cli.frame.Subcommand;
import dev.belfry.engine.interfaces.cli.frame.Terminal;
import dev.belfry.engine.interfaces.web.api.Requests;
import dev.belfry.engine.interfaces.web.login.Secrets;
import dev.belfry.engine.interfaces.web.login.Sessions;
import dev.belfry.rules.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** The browser may be on another machine, so the person carries a code back by hand. */
public final class LoginCommand implements Subcommand {
    @Parameters(
            paramLabel = "URL",
            arity = "0..1",
            description = "The console's address. Default: BELFRY_URL, the last one, or web.url.")
    private @Nullable String url;

    @Override
    public Exit run(Context context) throws IOException {
        String base = DaemonClient.withoutSlash(address(context));
        if (!base.matches("(?i)https?://\\S+")) {
            throw CommandException.badUsage("give the console's full address, such as https://belfry.example.com");
        }
        String verifier = Secrets.random();
        Terminal terminal = context.terminal();
        terminal.note("Open this address in a browser and sign in. Then paste the code that it shows.");
        terminal.note(base + "/sign-in?challenge=" + Sessions.challengeOf(verifier));
        String code = terminal.input().get();
        if (code.isBlank()) {
            throw CommandException.badUsage("no code was given, so nobody is logged in");
        }
        String token = new DaemonClient(base, "")
                .call("POST", "/login", new Requests.LoginCode(code.strip(), verifier))
                .path("token")
                .asText();
        new SavedLogin(base, token).write(context);
        JsonNode me = new DaemonClient(base, token).get("/me");
        Caller caller = DaemonClient.as(me, Caller.class);
        context.show(me, out -> out.print("Logged in as " + caller.person() + ", " + standing(caller) + "."));
        return Exit.FINE;
    }

    private String address(Context context) throws IOException {
        Optional<SavedLogin> last = SavedLogin.read(context);
        return Optional.ofNullable(url)
                .or(() -> Optional.ofNullable(context.environment().get("BELFRY_URL")))
                .or(() -> last.map(SavedLogin::url))
                .or(() -> Optional.ofNullable(
                                Files.exists(context.configFile())
                                        ? context.config().web().value()
                                        : null)
                        .map(Config.Web::url))
                .orElseThrow(() -> CommandException.badUsage("give the console's address: belfry login URL"));
    }

    private static String standing(Caller caller) {
        if (caller.seesAll()) {
            return "an admin";
        }
        return caller.teams().isEmpty()
                ? "who is in no team and so sees nothing"
                : "of " + String.join(" and ", caller.teams());
    }
}
