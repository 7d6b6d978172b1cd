/** What each page of the console shows, ready for its template. */
@NullMarked
package dev.belfry.engine.interfaces.web.page;

import org.jspecify.annotations.NullMarked;
