package dev.belfry.engine.interfaces.web.console;

import dev.belfry.engine.interfaces.web.route.Router;
import dev.belfry.engine.support.Resources;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The files that pages need, all from the jar. */
public final class Assets {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final List<String> FILES = List.of(
            "/web/console.css",
            "/web/console.js",
            "/web/chart.js",
            "/web/cells.js",
            "/web/forms.js",
            "/web/refresh.js",
            "/web/editor.js",
            "/web/icons.svg",
            "/web/logo.svg",
            "/META-INF/resources/webjars/htmx.org/2.0.8/dist/htmx.min.js",
            UPLOT + "uPlot.iife.min.js",
            UPLOT + "uPlot.min.css");
    private static final Map<String, String> TYPES =
            Map.of("css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private Assets() {}

    public static void addTo(Router routes) {
        for (String file : FILES) {
            String type = TYPES.get(file.substring(file.lastIndexOf('.') + 1)) + "; charset=utf-8";
            routes.open(HandlerType.GET, "/assets" + file.substring(file.lastIndexOf('/')), request -> {
                byte[] bytes = Resources.bytes(file);
                request.contentType(type)
                        .header("Cache-Control", "no-cache")
                        .header("ETag", "\"" + UUID.nameUUIDFromBytes(bytes) + "\"")
                        .result(bytes);
            });
        }
    }
}
