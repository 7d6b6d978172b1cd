package dev.belfry.engine.interfaces.cli.oncall;

import dev.belfry.engine.interfaces.cli.frame.Context;
import dev.belfry.engine.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who is acting, for the timeline. */
final class AuthorOption {
    @Option(
            names = {"--by", "--author"},
            paramLabel = "NAME",
            description = "Who you are. Default: your login name.")
    private @Nullable String name;

    String name(Context context) {
        return name != null ? name : context.environment().getOrDefault("SUDO_USER", System.getProperty("user.name"));
    }

    /** For a call that has no body. */
    String query(Context context) {
        return "?author=" + Words.inUrl(name(context));
    }
}
