package dev.belfry.rules.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.model.Family;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class GarbledFilesTest {
    private static final String FILE = """
            defaults:
              which: &rows {source: db, table: ops.runs, time: ts, where: not test}
              what: {window: 1h}
              who: {warning: [hook], critical: [oncall, "chat:#data"]}
            templates:
              - name: t
                params: {c: n, jobs: [a, b], most: 1.5, filter: 1 = 1}
                which:
                  query: >
                    select * from ${c:identifier} -- all of it
                    where ts >= ${window_start} and job in ('${jobs}') and (${filter:sql})
                what:
                  measure: count(case when n > ${most} then 1 end) / nullif(count(*), 0)
                  above: {warning: "${most}", critical: 9}
            monitors:
              - {name: a, use: t, with: {c: m}, cron: 0 8 * * 1-5, depends_on: b}
              - name: b
                for_each: {rows: [{tenant: acme, age: "1 day 02:00:00"}], key: tenant}
                which: {<<: *rows, table: "${tenant}.runs", by: [job, step], expect: [{job: a, step: null}]}
                what: {freshness: "${age}"}
                then: {run: restart, max: 2}
              - name: c
                what: {measure: sum(n), per: 1d, trend: {rises: 25%, over: 28d}, calendar: weekdays}
                summary: ${value} against ${limit}
            """;
    private static final List<String> WORDS = Pattern.compile("\\$\\{[\\w:]+}|\\w+|\\s+|.")
            .matcher(FILE)
            .results()
            .map(MatchResult::group)
            .toList();
    private static final List<String> STRANGERS = List.of(
            "", "''", "[]", "{}", "~", "0", "-1", "1e99", "99999999999d", "$", "${", "\\", "/*", "é😀", "\r", "\u0085");

    @Test
    void theFileItselfIsSound() {
        assertThat(Estate.rules(FILE).monitors()).hasSize(2);
    }

    @Property(seed = "1", tries = 1500)
    void aGarbledFileGivesRulesOrPlacedMistakes(@ForAll Random random) {
        double rate = 2.0 / WORDS.size();
        String text = WORDS.stream()
                .map(word -> random.nextDouble() > rate ? word : any(random.nextBoolean() ? WORDS : STRANGERS, random))
                .collect(Collectors.joining());

        Loaded loaded = Estate.read(text);

        assertThat(loaded.problems()).allSatisfy(problem -> {
            assertThat(problem.line()).isPositive();
            assertThat(problem.cause())
                    .isNotEqualTo("null")
                    .doesNotContain("java.", "Illegal")
                    .doesNotContainPattern("__\\d++[}:]");
        });
        assertThat(loaded.errors().isEmpty() && loaded.rules().monitors().isEmpty())
                .isFalse();
        for (Family family : loaded.rules().families()) {
            assertThat(family.expander()
                            .expand(((Family.Listed) family.rows()).rows())
                            .monitors())
                    .isNotEmpty();
        }
    }

    private static String any(List<String> words, Random random) {
        return words.get(random.nextInt(words.size()));
    }
}
