@NullMarked
package dev.belfry.notifiers.msteams;

import org.jspecify.annotations.NullMarked;
