/** The pages that add up figures over many keys, tables or days: SLO, Volume, Cost, Coverage and Review. */
@NullMarked
package dev.belfry.engine.interfaces.web.page.figures;

import org.jspecify.annotations.NullMarked;
