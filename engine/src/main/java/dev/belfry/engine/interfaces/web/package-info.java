/** HTTP: the probes, the metrics, the API and the console. It calls the engine and renders. */
@NullMarked
package dev.belfry.engine.interfaces.web;

import org.jspecify.annotations.NullMarked;
