/** How long a Snowflake warehouse stays awake, and what that costs. */
@NullMarked
package dev.belfry.engine.querying.plan.uptime;

import org.jspecify.annotations.NullMarked;
