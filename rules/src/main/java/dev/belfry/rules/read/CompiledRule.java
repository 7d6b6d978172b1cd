package dev.belfry.rules.read;

import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.config.Team;
import dev.belfry.rules.model.Disabled;
import dev.belfry.rules.model.Family;
import dev.belfry.rules.model.JavaCode;
import dev.belfry.rules.model.Monitor;
import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.Report;
import dev.belfry.rules.read.rule.DependencyReader;
import dev.belfry.rules.yaml.Located;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one entry of {@code monitors} or {@code reports} came to, and what it needs from others. */
final class CompiledRule {
    static final String OPERATOR = "";

    final List<Problem> problems = new ArrayList<>();
    final List<Monitor> monitors = new ArrayList<>();
    final List<Family> families = new ArrayList<>();
    final List<Located<JavaCode>> java = new ArrayList<>();
    final List<DependencyReader.Written> dependsOn = new ArrayList<>();
    final List<SourceConfig> sources = new ArrayList<>();

    @Nullable
    Located<String> name;

    @Nullable
    String template;

    @Nullable
    Report report;

    @Nullable
    Located<String> reportsOn;

    /** The names in its alerts' keys; null if only the rows of a query will tell. */
    @Nullable
    List<String> keyNames;

    @Nullable
    Disabled disabled;

    boolean isReport;
    boolean hasSlo;

    /** Null for the operator. */
    final @Nullable Team team;

    CompiledRule(@Nullable Team team) {
        this.team = team;
    }

    /** The name of its team, or {@link #OPERATOR}. */
    String owner() {
        return team == null ? OPERATOR : team.name();
    }

    /** The operator's rules may draw on anyone's, and a team's only on its own. */
    boolean mayRead(CompiledRule other) {
        return team == null || owner().equals(other.owner());
    }

    /** The monitors that it depends on. */
    List<Located<String>> parents() {
        return dependsOn.stream().map(DependencyReader.Written::monitor).toList();
    }

    void noteKeyNames(List<Monitor> instances) {
        if (!instances.isEmpty()) {
            Monitor first = instances.get(0);
            keyNames = Stream.concat(first.id().instance().names().stream(), first.which().keyNames().stream())
                    .toList();
        }
    }

    boolean isSound() {
        return problems.stream().noneMatch(Problem::isError);
    }
}
