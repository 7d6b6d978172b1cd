/** Keeps the rules in force up to date with the rule files, the rule tables, for_each rows and lineage. */
@NullMarked
package dev.belfry.engine.alerting.daemon.rules;

import org.jspecify.annotations.NullMarked;
