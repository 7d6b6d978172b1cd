/** What the API, the commands and the console show of a running engine. Looking never queries a source. */
@NullMarked
package dev.belfry.engine.alerting.daemon.view;

import org.jspecify.annotations.NullMarked;
