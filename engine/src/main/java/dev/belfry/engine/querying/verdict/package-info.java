/** What evaluation hands to the alert logic. */
@NullMarked
package dev.belfry.engine.querying.verdict;

import org.jspecify.annotations.NullMarked;
