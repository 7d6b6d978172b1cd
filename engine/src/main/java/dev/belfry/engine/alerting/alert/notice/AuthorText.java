package dev.belfry.engine.alerting.alert.notice;

import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Wording;
import dev.belfry.rules.text.Variables;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An author's words about one alert, with its key, value and limit filled in. */
public record AuthorText(
        @Nullable String summary,
        @Nullable String description,
        @Nullable String owner,
        @Nullable String runbook,
        boolean runbookIsLink) {
    public static AuthorText of(Wording wording, Key key, Evidence evidence) {
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.put("value", evidence.value());
        values.put("limit", evidence.limit());
        key.asMap().forEach((name, value) -> values.put(name, Objects.requireNonNullElse(value, "NULL")));
        Map<String, String> inUrl = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.forEach((name, value) -> inUrl.put(name, Words.inUrl(value)));
        String runbook = wording.runbook();
        boolean isLink = runbook != null && runbook.matches("https?://\\S+");
        return new AuthorText(
                fill(wording.summary(), values),
                fill(wording.description(), values),
                fill(wording.owner(), values),
                fill(runbook, isLink ? inUrl : values),
                isLink);
    }

    private static @Nullable String fill(@Nullable String text, Map<String, String> values) {
        return text == null ? null : Variables.fill(text, values::get);
    }
}
