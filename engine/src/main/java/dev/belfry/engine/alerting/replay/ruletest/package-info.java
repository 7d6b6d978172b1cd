/** Rule tests: reads a {@code *.test.yaml}, replays its rows, and compares who was told with who should have been. */
@NullMarked
package dev.belfry.engine.alerting.replay.ruletest;

import org.jspecify.annotations.NullMarked;
