@NullMarked
package dev.belfry.notifiers.chart;

import org.jspecify.annotations.NullMarked;
