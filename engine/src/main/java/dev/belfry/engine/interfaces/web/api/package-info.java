/** The JSON API, which the commands and users' scripts call. */
@NullMarked
package dev.belfry.engine.interfaces.web.api;

import org.jspecify.annotations.NullMarked;
