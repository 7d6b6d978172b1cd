package dev.belfry.engine.interfaces.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.engine.interfaces.web.route.Right;
import dev.belfry.engine.interfaces.web.route.Router;
import dev.belfry.notifiers.SendResult;
import io.javalin.router.Endpoint;
import io.javalin.security.Roles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Walks every route that the server has, aiming each at what the team hr owns. */
class RouteRightsTest {
    /** What only hr and the admins may see. None of it is in any request. */
    private static final String[] SECRETS = {
        "salaries", "payroll", "wage", "hr-pager", "people", "reorganisation", "hr-broken", "hr/"
    };

    private static final Set<String> OPEN =
            Set.of("/healthz", "/readyz", "/metrics", "/login", "/logout", "/sign-in", "/signed-in", "/api/v1/login");

    private record Asker(Site.Visitor browser, String proof, String token) {}

    private TwoTeams teams;
    private Site site;
    private String alert;
    private String silence;
    private String delivery;

    @BeforeEach
    void start(@TempDir Path home) throws IOException {
        teams = new TwoTeams(home);
        site = teams.site;
        TestNode.World world = site.node.world();
        world.receiver = message -> message.to().equals("hr-pager")
                ? new SendResult.Rejected("no such payroll channel")
                : world.accept(message);
        site.node
                .write("rules/hr/bad.yaml", "monitors: [{name: hr-wrong, salaries: 1}]")
                .write("rules/hr/broken.yaml", TwoTeams.RULE.formatted("hr-broken", "payroll", "wages"))
                .reload();
        teams.minute();
        teams.minute();
        alert = hr("GET", "/alerts?monitor=hr-deep", "").json().at("/0/id").asText();
        silence = hr(
                        "POST",
                        "/silences",
                        "{'monitor': 'hr-deep', 'key': {'name': 'x'}, 'for': '1h', 'author': 'a', 'reason': 'reorganisation'}")
                .json()
                .get("id")
                .asText();
        delivery = hr("GET", "/deliveries?status=failed", "").json().at("/0/id").asText();
    }

    @AfterEach
    void stop() {
        teams.close();
    }

    @Test
    void everyRouteStatesItsRightAndKeepsToIt() throws IOException {
        List<Endpoint> guarded = new ArrayList<>();
        for (Endpoint route : site.server.endpoints()) {
            if (rightOf(route) == Right.ANYONE) {
                assertThat(route.path)
                        .matches(path -> OPEN.contains(path) || path.startsWith("/assets/"), "is meant for strangers");
            } else {
                guarded.add(route);
            }
        }
        assertThat(guarded).hasSizeGreaterThan(30);
        String before = whatHrSees();

        var stranger = new Asker(site.new Visitor("a=b"), "", "wrong");
        for (Endpoint route : guarded) {
            assertShowsNothing(route, call(route, stranger, "hr-deep"), List.of(401));
        }
        for (String person : List.of("visitor", "ads-member")) {
            Asker outsider = asker(person);
            for (Endpoint route : guarded) {
                boolean refused = rightOf(route) == Right.ACT && person.equals("visitor");
                for (String monitor : List.of(
                        "hr-deep",
                        "*",
                        "belfry:monitor-broken",
                        "belfry:rule-file-broken",
                        "belfry:destination-failing")) {
                    assertShowsNothing(
                            route,
                            call(route, outsider, monitor),
                            refused ? List.of(403) : List.of(200, 201, 303, 400, 404));
                }
            }
        }
        assertThat(whatHrSees()).isEqualTo(before);

        for (String person : List.of("hr-member", "admin")) {
            Asker insider = asker(person);
            var seen = new StringBuilder();
            for (Endpoint route : guarded) {
                Site.Answer answer = call(route, insider, "hr-deep");
                seen.append(answer.body());
                // An act may find that an earlier one has left it nothing to do.
                List<Integer> expected = route.method.name().equals("GET")
                        ? List.of(route.path.equals("/table") ? 404 : 200)
                        : List.of(200, 201, 303, 400, 404);
                assertThat(answer.status())
                        .as("%s: %s", name(route), answer.body())
                        .isIn(expected);
            }
            assertThat(seen).contains(SECRETS);
        }
        assertThat(hr("GET", "/audit", "").json().findValuesAsText("action"))
                .contains("acknowledged", "silenced", "ended the silence of", "retried");
    }

    private static Right rightOf(Endpoint route) {
        Roles stated = route.metadata(Roles.class);
        assertThat(stated == null ? Set.of() : stated.getRoles())
                .as("the right of %s", name(route))
                .hasSize(1);
        return (Right) stated.getRoles().iterator().next();
    }

    private Site.Answer call(Endpoint route, Asker asker, String monitor) {
        String id = route.path.contains("silence") ? silence : route.path.contains("/alerts/") ? alert : delivery;
        String path =
                route.path.replace("{name}", monitor).replace("{id}", id) + "?" + Site.encoded("monitor", monitor);
        if (route.path.startsWith(Router.API)) {
            String more = route.path.endsWith("/silences") ? ", 'for': '1h', 'reason': 'r'" : "";
            return teams.api(
                    asker.token(),
                    route.method.name(),
                    path.substring(Router.API.length()),
                    "{'monitor': '" + monitor + "'" + more + "}");
        }
        if (route.method.name().equals("GET")) {
            return asker.browser().get(path);
        }
        String draft =
                "monitors: [{name: draft, which: {source: '*', table: queues}, what: {measure: count(*), above: 0}, every: 1h}]";
        String form = Site.encoded(
                "proof",
                asker.proof(),
                "monitor",
                monitor,
                "alert",
                monitor.equals("hr-deep") ? alert : "",
                "id",
                id,
                "for",
                "1h",
                "reason",
                "r",
                "note",
                "n",
                "yaml",
                draft,
                "span",
                "1h");
        return site.form(path, form, "Cookie", asker.browser().cookie);
    }

    private static void assertShowsNothing(Endpoint route, Site.Answer answer, List<Integer> statuses) {
        assertThat(answer.status()).as("%s: %s", name(route), answer.body()).isIn(statuses);
        if (!route.path.endsWith("openapi.yaml")) {
            assertThat(answer.body()).as(name(route)).doesNotContain(SECRETS);
        }
    }

    private String whatHrSees() {
        return Stream.of("/alerts", "/silences", "/deliveries", "/audit", "/monitors/hr-deep/why")
                .map(path -> hr("GET", path, "").body())
                .collect(Collectors.joining("\n"));
    }

    private Asker asker(String person) throws IOException {
        Site.Visitor browser = teams.signIn(person);
        return new Asker(browser, browser.proof(), teams.token(person));
    }

    private Site.Answer hr(String method, String path, String body) {
        return teams.api(TwoTeams.HR_TOKEN, method, path, body);
    }

    private static String name(Endpoint route) {
        return route.method.name() + " " + route.path;
    }
}
