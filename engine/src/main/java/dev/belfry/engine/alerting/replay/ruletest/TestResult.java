package dev.belfry.engine.alerting.replay.ruletest;

import java.util.List;

/**
 * @param differences expected against actual, line by line; empty if the test passed
 * @param unjudged the source gave no answer, so that nothing is known of the rule
 */
public record TestResult(RuleTest test, List<String> differences, boolean unjudged) {
    public boolean passed() {
        return differences.isEmpty();
    }
}
