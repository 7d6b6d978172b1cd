package dev.belfry.engine.interfaces.cli.generating;

import dev.belfry.engine.interfaces.cli.frame.CommandException;
import dev.belfry.engine.querying.suggest.Yaml;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A database's address as psql, a hosting service or JDBC spells it, taken apart into the keys of a source. */
record DatabaseUrl(
        String type, String jdbc, String user, @Nullable String password) {
    private static final Pattern URL = Pattern.compile(
            "(?i)(?:jdbc:)?(?<scheme>postgres|postgresql|mysql|mariadb)://(?:(?<user>[^:/]*)(?::(?<password>.*))?@)?"
                    + "(?<host>[^@/?\\s]+)(?<path>/[^?]*)?(?:\\?(?<query>.*))?");

    /** The message of a refusal does not repeat the address, which may hold a password. */
    static DatabaseUrl parse(String typed) {
        Matcher url = URL.matcher(typed.strip());
        if (!url.matches()) {
            throw CommandException.badUsage(
                    "write --url as postgresql://USER:PASSWORD@HOST/DATABASE, or the same with mysql://;"
                            + " for another database, run init without it and edit belfry.yaml");
        }
        String user = decoded(url.group("user"));
        String password = decoded(url.group("password"));
        List<String> kept = new ArrayList<>();
        for (String param :
                url.group("query") == null ? new String[0] : url.group("query").split("&", -1)) {
            if (param.startsWith("user=")) {
                user = decoded(param.substring("user=".length()));
            } else if (param.startsWith("password=")) {
                password = decoded(param.substring("password=".length()));
            } else {
                kept.add(param);
            }
        }
        if (user == null || url.group("path") == null || url.group("path").equals("/")) {
            throw CommandException.badUsage("--url names no " + (user == null ? "user" : "database") + "; write it as "
                    + url.group("scheme") + "://USER:PASSWORD@HOST/DATABASE");
        }
        boolean postgres = url.group("scheme").regionMatches(true, 0, "postgres", 0, "postgres".length());
        String jdbc = (postgres ? "jdbc:postgresql://" : "jdbc:mysql://")
                + url.group("host")
                + url.group("path")
                + (kept.isEmpty() ? "" : "?" + String.join("&", kept));
        return new DatabaseUrl(postgres ? "postgres" : "mysql", jdbc, user, password);
    }

    /** @param passwordFile where the password is kept, from the configuration's folder */
    String asSource(String passwordFile) {
        String secret =
                password == null ? "# password: ${WAREHOUSE_PASSWORD}" : "password: ${file:" + passwordFile + "}";
        return String.join("\n", "type: " + type, "url: " + Yaml.scalar(jdbc), "user: " + Yaml.scalar(user), secret)
                .indent(4)
                .stripTrailing();
    }

    /** A plus sign stands for itself, and so does a percent sign that begins no escape. */
    private static @Nullable String decoded(@Nullable String text) {
        return text == null || text.isEmpty()
                ? null
                : URLDecoder.decode(
                        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
