/** How long a Snowflake warehouse stays awake, and what that costs. */
@NullMarked
package dev.belfry.engine.querying.plan.warehouse;

import org.jspecify.annotations.NullMarked;
