/** What the alert machine remembers between its steps. */
@NullMarked
package dev.belfry.engine.alerting.alert.state;

import org.jspecify.annotations.NullMarked;
