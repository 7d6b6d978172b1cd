package dev.belfry.engine.interfaces.cli.generating;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.querying.suggest.LogFile;
import dev.belfry.engine.querying.suggest.LogSuggester;
import dev.belfry.engine.support.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The files that {@code belfry init} writes.
 *
 * @param files the text of each, by its path from the configuration's folder
 * @param preview what to show of them, if anything
 * @param next the commands to try afterwards
 */
record Starter(Map<String, String> files, String preview, String next) {
    static final String LOG_SOURCE = "logs";
    static final String LOG_RECIPIENT = "oncall";
    static final String PASSWORD_FILE = "secrets/warehouse-password";

    private static final String WATCH_FILE = "rules/every-table.yaml";

    static Starter forSample(Instant now) throws IOException {
        Map<String, String> files = new LinkedHashMap<>();
        for (String name : List.of("belfry.yaml", WATCH_FILE, "rules/ingest.yaml", "rules/ingest.test.yaml")) {
            files.put(name, shipped(name));
        }
        files.put("sample/job_runs.csv", SampleLog.endingAt(now));
        return new Starter(files, "", """
                  belfry eval ingest-late   what is wrong now
                  belfry suggest job_runs   more monitors, from the table's history
                  belfry test               the rule, on made-up rows
                  belfry backtest           the pages that it would have sent last week
                  belfry run                the daemon, which prints a page
                """);
    }

    static Starter forDatabase(DatabaseUrl database) throws IOException {
        Map<String, String> files = new LinkedHashMap<>();
        files.put("belfry.yaml", shipped("database.yaml").replace("SOURCE", database.asSource(PASSWORD_FILE)));
        files.put(WATCH_FILE, shipped(WATCH_FILE));
        if (database.password() != null) {
            files.put("secrets/.gitignore", "*\n");
            files.put(PASSWORD_FILE, database.password());
        }
        return new Starter(files, "", """
                  belfry check --connect   whether Belfry can read the database
                  belfry run               the daemon, which watches every table
                  belfry coverage          what is watched, and what is still learning
                """);
    }

    static Starter forLog(Path file) throws IOException {
        LogFile log = recognise(file);
        String rules = CommandException.orBadUsage(() -> LogSuggester.ruleFile(log, LOG_SOURCE, LOG_RECIPIENT));
        Map<String, String> files = new LinkedHashMap<>();
        files.put("belfry.yaml", shipped("logs.yaml") + log.sources(LOG_SOURCE));
        files.put("rules/" + log.name() + ".yaml", rules);
        return new Starter(files, log.sources(LOG_SOURCE) + "\n" + rules + "\n", """
                  belfry eval       what is wrong now
                  belfry backtest   the pages that it would have sent last week
                  belfry run        the daemon, which prints a page
                """);
    }

    static LogFile recognise(Path file) throws IOException {
        try {
            return LogFile.recognise(file);
        } catch (IllegalArgumentException e) {
            throw CommandException.badUsage(String.valueOf(e.getMessage()));
        }
    }

    private static String shipped(String name) throws IOException {
        return Resources.text("/starter/" + name);
    }
}
