/** What monitors that learn keep from one evaluation to the next. */
@NullMarked
package dev.belfry.engine.querying.plan.learned;

import org.jspecify.annotations.NullMarked;
