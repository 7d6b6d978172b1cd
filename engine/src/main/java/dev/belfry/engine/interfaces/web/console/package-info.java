/** The console's pages and forms, and the queries that its buttons send to a source. */
@NullMarked
package dev.belfry.engine.interfaces.web.console;

import org.jspecify.annotations.NullMarked;
