package dev.belfry.notifiers.slack;

/** Slack's background work, which must not keep the process from ending. */
final class Background {
    private Background() {}

    static Thread thread(Runnable work) {
        var thread = new Thread(work, "slack");
        thread.setDaemon(true);
        return thread;
    }
}
