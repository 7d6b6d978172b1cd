/** The HTTP server, with its probes, metrics, login routes and error answers. The sub-packages hold the rest. */
@NullMarked
package dev.belfry.engine.interfaces.web;

import org.jspecify.annotations.NullMarked;
