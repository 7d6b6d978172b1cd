package dev.belfry.rules.read;

import dev.belfry.rules.model.Problem;
import dev.belfry.rules.model.ProblemsException;
import dev.belfry.rules.model.RowPath;
import dev.belfry.rules.model.RuleSet;
import java.util.List;
import java.util.Map;

/**
 * What a rules folder came to.
 *
 * @param problems errors and warnings, by file and line
 * @param accepted the text in use for each file, which is the next load's last good text
 */
public record Loaded(RuleSet rules, List<Problem> problems, Map<String, String> accepted) {
    public List<Problem> errors() {
        return problems.stream().filter(Problem::isError).toList();
    }

    /** Without those of rule tables. */
    public List<Problem> errorsInFiles() {
        return errors().stream()
                .filter(problem -> !RowPath.isRow(problem.file()))
                .toList();
    }

    /** @throws ProblemsException if there is any error */
    public RuleSet strict() {
        if (!errors().isEmpty()) {
            throw new ProblemsException(errors());
        }
        return rules;
    }
}
