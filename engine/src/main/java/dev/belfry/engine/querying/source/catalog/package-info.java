/** What each database says about its tables without reading them. */
@NullMarked
package dev.belfry.engine.querying.source.catalog;

import org.jspecify.annotations.NullMarked;
