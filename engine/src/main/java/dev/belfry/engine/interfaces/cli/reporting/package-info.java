/** The commands that print a report: on cost, coverage, lineage, objectives and pages. */
@NullMarked
package dev.belfry.engine.interfaces.cli.reporting;

import org.jspecify.annotations.NullMarked;
