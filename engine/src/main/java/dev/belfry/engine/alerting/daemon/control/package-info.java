/** Who is asking, what they may see, and what they can do to alerts and deliveries. */
@NullMarked
package dev.belfry.engine.alerting.daemon.control;

import org.jspecify.annotations.NullMarked;
