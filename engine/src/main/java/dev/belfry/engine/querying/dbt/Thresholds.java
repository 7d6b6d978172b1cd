package dev.belfry.engine.querying.dbt;

import dev.belfry.rules.model.Severity;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How many failures a test tolerates at each severity. */
record Thresholds(Map<Severity, Long> tolerated) {
    private static final Pattern CONDITION = Pattern.compile("\\s*(>=|>|!=|<>)\\s*(\\d{1,15})\\s*");

    /** dbt fails a test of severity {@code error} that meets {@code error_if}; otherwise {@code warn_if} warns. */
    static Thresholds of(Manifest.Settings settings) {
        Map<Severity, Long> tolerated = new EnumMap<>(Severity.class);
        long failsAbove = settings.onlyWarns() ? Long.MAX_VALUE : tolerated("error_if", settings.errorIf());
        tolerated.put(Severity.CRITICAL, failsAbove);
        if (failsAbove > 0) {
            long warnsAbove = tolerated("warn_if", settings.warnIf());
            if (warnsAbove < failsAbove) {
                tolerated.put(Severity.WARNING, warnsAbove);
            }
        }
        tolerated.values().removeIf(most -> most >= settings.limit());
        if (tolerated.isEmpty()) {
            throw new IllegalArgumentException("its limit of " + settings.limit() + " keeps it from ever failing");
        }
        return new Thresholds(tolerated);
    }

    private static long tolerated(String key, String condition) {
        Matcher parts = CONDITION.matcher(condition);
        if (parts.matches()) {
            long number = Long.parseLong(parts.group(2));
            if (parts.group(1).equals(">=") && number > 0) {
                return number - 1;
            } else if (parts.group(1).equals(">") || (!parts.group(1).equals(">=") && number == 0)) {
                return number;
            }
        }
        throw new IllegalArgumentException("its " + key + " of \"" + condition + "\" is not an upper limit");
    }

    /** Whether one failure is enough, and more are no worse. */
    boolean strict() {
        return tolerated.values().stream().allMatch(most -> most == 0);
    }

    /** For a test whose failures a monitor cannot count. */
    Severity onlySeverity() {
        if (!strict()) {
            throw new IllegalArgumentException("its thresholds count groups, and a monitor judges each group alone");
        }
        return tolerated.keySet().iterator().next();
    }

    Map<Severity, String> asLimits() {
        Map<Severity, String> limits = new EnumMap<>(Severity.class);
        tolerated.forEach((severity, most) -> limits.put(severity, most.toString()));
        return limits;
    }
}
