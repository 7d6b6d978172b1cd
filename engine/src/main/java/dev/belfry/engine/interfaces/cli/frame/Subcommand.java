package dev.belfry.engine.interfaces.cli.frame;

/** A command. Its picocli fields are filled before it runs; {@code Commands} gives its name and description. */
public interface Subcommand {

    /** Whatever it throws becomes one message and an exit code: see {@code Failure}. */
    Exit run(Context context) throws Exception;
}
