/** What every route shares: who is asking, their right to ask, their input, and how an answer is rendered. */
@NullMarked
package dev.belfry.engine.interfaces.web.route;

import org.jspecify.annotations.NullMarked;
