package dev.belfry.engine.querying.suggest;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.support.Words;
import dev.belfry.rules.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Freshness monitors: one for each group of jobs that run about as often. */
record FreshnessMonitors(
        RecentRows recent, Cadence cadence, @Nullable StatusColumn status) {
    private static final double MARGIN = 1.5;
    /** How much slower than the quickest of its group a job may be. */
    private static final int SPREAD = 4;

    private static final int SOON_ENOUGH_MINUTES = 120;
    private static final int MOST_LISTED = 50;
    private static final List<Integer> ROUND_MINUTES =
            List.of(15, 30, 60, 120, 180, 240, 360, 480, 720, 1_080, 1_440, 1_800, 2_160);

    /** The keys that share a value of the first key column. */
    private record Job(Optional<String> name, List<Cadence.Arrivals> keys) {
        double gap() {
            return keys.stream()
                    .mapToDouble(arrivals -> arrivals.gap().worst())
                    .max()
                    .orElseThrow();
        }

        boolean canBeListed() {
            return name.filter(StatusColumn::isWritable).isPresent();
        }
    }

    void suggest(RuleText text) {
        List<Job> jobs = cadence.regular().entrySet().stream()
                .map(job -> new Job(job.getKey(), job.getValue()))
                .sorted(Comparator.comparing(Job::gap))
                .toList();
        int irregular = cadence.jobs().size() - jobs.size();
        List<List<Job>> groups = groups(jobs.stream().filter(Job::canBeListed).toList());
        boolean listable = jobs.stream().allMatch(Job::canBeListed) && jobs.size() <= MOST_LISTED;
        if (irregular == 0 && !jobs.isEmpty() && (groups.size() == 1 || !listable)) {
            add(text, "late", jobs, null, "");
            return;
        }
        for (List<Job> group : groups) {
            List<String> names =
                    group.stream().flatMap(job -> job.name().stream()).sorted().toList();
            NamedColumn key = cadence.keys().get(0);
            add(
                    text,
                    names.size() == 1 ? names.get(0) + "-late" : "late-" + spell(limit(group)),
                    group,
                    StatusColumn.isOneOf(key, names),
                    irregular == 0
                            ? ""
                            : " Left out for coming irregularly: " + Words.count(irregular, "value") + " of "
                                    + key.name() + ".");
        }
    }

    private static List<List<Job>> groups(List<Job> quickestFirst) {
        List<List<Job>> groups = new ArrayList<>();
        long quickest = 0;
        for (Job job : quickestFirst) {
            long limit = limit(List.of(job));
            if (limit > SPREAD * quickest) {
                quickest = limit;
                groups.add(new ArrayList<>());
            }
            groups.get(groups.size() - 1).add(job);
        }
        return groups;
    }

    private void add(RuleText text, String name, List<Job> jobs, @Nullable String filter, String remark) {
        String succeeded = status == null ? null : status.succeeded();
        List<String> which = new ArrayList<>();
        if (filter != null || succeeded != null) {
            which.add("where: "
                    + Yaml.scalar(Stream.of(filter, succeeded)
                            .filter(Objects::nonNull)
                            .collect(Collectors.joining(" and "))));
        }
        which.addAll(NamedColumn.by(cadence.keys()));
        long limit = limit(jobs);
        boolean learned = limit > SOON_ENOUGH_MINUTES
                && jobs.stream()
                        .flatMap(job -> job.keys().stream())
                        .anyMatch(arrivals -> arrivals.isBetterLearned(limit));
        String why = learned ? " Most come far sooner, so when each is due is learned." : "";
        text.monitor(name, seen(jobs, succeeded == null ? "row" : "success") + why + remark)
                .map("which", which)
                .map("what", List.of("freshness: " + (learned ? "learned" : spell(limit))));
    }

    private String seen(List<Job> jobs, String event) {
        List<Cadence.Arrivals> keys =
                jobs.stream().flatMap(job -> job.keys().stream()).toList();
        long limit = limit(jobs);
        long gaps =
                keys.stream().filter(arrivals -> arrivals.gap().incidents() > 0).count();
        long late = keys.stream()
                .filter(arrivals -> arrivals.last() + limit < recent.now().getEpochSecond() / 60.0)
                .count();
        return "A %s came at least every %s%s.%s%s"
                .formatted(
                        event,
                        Durations.format(Duration.ofMinutes((long) slowest(jobs))),
                        cadence.keys().isEmpty() ? "" : ", for " + Words.count(keys.size(), "key"),
                        gaps == 0 ? "" : " A far longer gap was taken for an incident.",
                        late == 0 || recent.time().kind() == Column.Kind.DATE
                                ? ""
                                : cadence.keys().isEmpty()
                                        ? " It is late now."
                                        : " Late now: " + Words.count(late, "key") + ".");
    }

    private static double slowest(List<Job> jobs) {
        return jobs.stream().mapToDouble(Job::gap).max().orElseThrow();
    }

    /** In minutes. A daily job may vary by hours, but not by half a day. */
    private static long limit(List<Job> jobs) {
        double gap = slowest(jobs);
        double least = Math.min(gap * MARGIN, Math.max(gap + 240, gap * 1.1));
        return ROUND_MINUTES.stream()
                .filter(minutes -> minutes >= least)
                .findFirst()
                .orElse((int) Math.ceil(least / 1_440) * 1_440);
    }

    private static String spell(long minutes) {
        return minutes % 1_440 == 0 ? minutes / 1_440 + "d" : minutes % 60 == 0 ? minutes / 60 + "h" : minutes + "m";
    }
}
