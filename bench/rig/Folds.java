import dev.belfry.engine.alerting.alert.MonitorIndex;
import dev.belfry.engine.alerting.alert.machine.AlertMachine;
import dev.belfry.engine.alerting.alert.state.AlertState;
import dev.belfry.engine.alerting.alert.step.Surroundings;
import dev.belfry.engine.querying.lineage.Graph;
import dev.belfry.engine.querying.lineage.Lineage;
import dev.belfry.engine.querying.lineage.ManifestEdges;
import dev.belfry.engine.querying.verdict.Evaluation;
import dev.belfry.engine.querying.verdict.Evidence;
import dev.belfry.engine.querying.verdict.Memory;
import dev.belfry.engine.querying.verdict.Verdict;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.read.RuleFiles;
import dev.belfry.rules.read.RuleReader;
import dev.belfry.rules.read.config.ConfigReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Times the step of the alert machine in which every monitor of a configuration breaches at once. */
public class Folds {
    public static void main(String[] arguments) {
        var config = ConfigReader.read(Path.of(arguments[0]), name -> null);
        var source = config.sources().get("db");
        var edges = ManifestEdges.read(source.lineage().dbt(), source.syntax());
        var monitors = new RuleReader(config).read(RuleFiles.scan(config.rules()), Map.of()).strict().monitors();
        var index = new MonitorIndex(monitors, Map.of("db", new Lineage(source.syntax(), new Graph(Graph.UNKNOWN, List.of(edges)))));
        var at = Instant.parse("2024-03-01T12:00:00Z");
        var late = new Verdict(Key.EMPTY, Verdict.Status.BREACH, Severity.CRITICAL, null, () -> Evidence.of("late"));
        List<Evaluation> all = monitors.stream()
                .<Evaluation>map(monitor -> new Evaluation.Judged(monitor, at, List.of(late), "", Memory.EMPTY))
                .toList();
        var cpu = ManagementFactory.getThreadMXBean();
        List<Long> millis = new ArrayList<>();
        int pages = 0;
        for (int round = 0; round < 11; round++) {
            long began = cpu.getCurrentThreadCpuTime();
            var machine = new AlertMachine(Surroundings.ofReplay(config), index, new AlertState(), at);
            machine.record(all);
            pages = machine.finish().notices().size();
            millis.add((cpu.getCurrentThreadCpuTime() - began) / 1_000_000);
        }
        long first = millis.get(0);
        Collections.sort(millis);
        System.out.printf(
                "CPU to open and fold %,d alerts in a graph of %,d edges|Median %d ms of 11, the first %d ms; pages: %d%n",
                all.size(), edges.edges().size(), millis.get(5), first, pages);
    }
}
