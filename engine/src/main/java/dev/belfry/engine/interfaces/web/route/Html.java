package dev.belfry.engine.interfaces.web.route;

import dev.belfry.engine.interfaces.web.page.Frame;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Renders templates, which escape all that they are given. */
public final class Html {
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(ContentType.Html);

    /** In a key, it would make the words after it read backwards. */
    private static final char RIGHT_TO_LEFT_OVERRIDE = 0x202e;

    private Html() {}

    public static void send(Context request, String template, Frame frame, Object model) {
        var html = new StringOutput();
        TEMPLATES.render(template + ".jte", Map.of("frame", frame, "model", model), html);
        String page = html.toString().replace(RIGHT_TO_LEFT_OVERRIDE, '\ufffd');
        request.contentType("text/html; charset=utf-8").result(page.getBytes(StandardCharsets.UTF_8));
    }

    /** Whether the answer goes into a page that is already open. */
    public static boolean isPart(Context request) {
        return request.header("HX-Request") != null;
    }

    /** Redirects. Forms are posted to the console's root, and the address is made relative to it, so it stays on this site. */
    public static void goTo(Context request, String page) {
        String path = page.matches("[!-~]{1,4000}") ? page : "";
        String address = "./" + path.replaceFirst("^\\./", "");
        if (isPart(request)) {
            request.header("HX-Redirect", address);
        } else {
            request.redirect(address, HttpStatus.SEE_OTHER);
        }
    }
}
