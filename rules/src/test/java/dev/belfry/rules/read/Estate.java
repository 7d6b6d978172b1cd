package dev.belfry.rules.read;

import dev.belfry.rules.config.Config;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.RuleSet;
import dev.belfry.rules.read.config.ConfigReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An operator's configuration with a little of everything, and rules read against it. */
final class Estate {
    static final String CONFIG = """
            operators: [oncall]
            sources:
              db: {type: postgres, url: "jdbc:postgresql://127.0.0.1/app"}
              prod-us: {type: snowflake, account: us, user: BELFRY, token: "${UNSET}"}
              prod-eu: {type: snowflake, account: eu, user: BELFRY, token: "${UNSET}", allowed_destinations: [oncall]}
              admin: {type: postgres, url: "jdbc:postgresql://127.0.0.1/app", writable: true}
            destinations:
              oncall: {type: pagerduty, routing_key: "${UNSET}"}
              hook: {type: slack, webhook_url: "http://127.0.0.1/hook"}
              chat: {type: slack, token: "${UNSET}", channel: "#data", allowed_channels: ["#team-*"]}
              mail: {type: email, host: 127.0.0.1, from: belfry@example.com}
            calendars:
              weekdays: {days: [mon, Tuesday, wed, thu, fri], except: [2027-01-01]}
            actions:
              restart:
                source: admin
                sql: call ${tenant:identifier}.restart()
            """;

    static final RuleReader READER = new RuleReader(config(CONFIG, Map.of()));

    private Estate() {}

    static Config config(String yaml, Map<String, String> env) {
        try {
            Path home = Files.createTempDirectory("belfry");
            Path file = Files.writeString(home.resolve("belfry.yaml"), yaml);
            try {
                return ConfigReader.read(file, env::get);
            } finally {
                Files.delete(file);
                Files.delete(home);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A file whose one monitor, named m, has these keys over usable defaults. Its own keys start on line 4. */
    static String file(String keys) {
        return "defaults: {which: {source: db, table: runs}, who: oncall}\nmonitors:\n  - name: m\n" + keys.indent(4);
    }

    static Loaded read(String yaml) {
        return READER.read(RuleFiles.of(Map.of("rules.yaml", yaml)), Map.of());
    }

    static RuleSet rules(String yaml) {
        return read(yaml).strict();
    }

    static Monitor monitor(String keys) {
        return rules(file(keys)).monitors().get(0);
    }

    static List<String> problems(String yaml) {
        return read(yaml).problems().stream().map(Problem::toString).toList();
    }
}
