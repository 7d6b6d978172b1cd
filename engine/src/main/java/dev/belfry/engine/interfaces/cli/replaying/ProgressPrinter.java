package dev.belfry.engine.interfaces.cli.replaying;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Consumer;

/** Says how far a long replay has come, every few seconds. */
final class ProgressPrinter implements Consumer<Instant> {
    private static final Duration PAUSE = Duration.ofSeconds(3);

    private final InstantSource clock;
    private final Instant from;
    private final long seconds;
    private final Consumer<String> note;
    private Instant said;

    ProgressPrinter(InstantSource clock, Instant from, Instant to, Consumer<String> note) {
        this.clock = clock;
        this.from = from;
        this.seconds = Duration.between(from, to).toSeconds() + 1;
        this.note = note;
        this.said = clock.instant();
    }

    @Override
    public void accept(Instant reached) {
        if (clock.instant().isAfter(said.plus(PAUSE))) {
            said = clock.instant();
            long percent = 100 * Duration.between(from, reached).toSeconds() / seconds;
            if (percent > 0) {
                note.accept(percent + "% replayed, up to " + reached);
            }
        }
    }
}
