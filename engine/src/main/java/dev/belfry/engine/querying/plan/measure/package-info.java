/** What an author's measure is made of, and how to work it out from partial aggregates. */
@NullMarked
package dev.belfry.engine.querying.plan.measure;

import org.jspecify.annotations.NullMarked;
