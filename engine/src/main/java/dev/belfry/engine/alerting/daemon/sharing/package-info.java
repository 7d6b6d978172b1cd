/** How teams share a source: the statement time that each uses, and keeping slow work from delaying the others. */
@NullMarked
package dev.belfry.engine.alerting.daemon.sharing;

import org.jspecify.annotations.NullMarked;
