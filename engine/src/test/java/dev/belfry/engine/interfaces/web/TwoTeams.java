package dev.belfry.engine.interfaces.web;

import dev.belfry.engine.alerting.daemon.TestNode;
import dev.belfry.engine.interfaces.web.login.Sessions;
import dev.belfry.engine.interfaces.web.route.Router;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A Belfry that the teams ads and hr share, each with its own source, pager and one monitor. */
public final class TwoTeams implements AutoCloseable {
    static final String ADS_TOKEN = "the-token-of-ads";
    static final String HR_TOKEN = "the-token-of-hr";

    private static final String CONFIG = """
            operators: [ops]
            web: {listen: '127.0.0.1:0', url: 'http://belfry.example.com', token: the-full-token, admins: [platform], login: %s}
            sources:
              db: {type: duckdb, tables: {queues: queues.csv}}
              people: {type: duckdb, tables: {payroll: payroll.csv}}
            destinations: {ops: {type: log}, ads-pager: {type: log}, hr-pager: {type: log}}
            teams:
              ads: {members: [advertisers, named@example.com], sources: [db], destinations: [ads-*], who: [ads-pager], token: the-token-of-ads}
              hr: {members: [recruiters], sources: [people], destinations: [hr-*], who: [hr-pager], token: the-token-of-hr}
            """;

    static final String RULE =
            "monitors:\n  - {name: %s, which: {table: %s, by: [name]}, what: {measure: max(%s), above: 10}, every: 1m}\n";

    public final StandInProvider provider = new StandInProvider();
    final Site site;

    public TwoTeams(Path home) throws IOException {
        this(home, "");
    }

    TwoTeams(Path home, String moreConfig) throws IOException {
        provider.groups.putAll(Map.of(
                "ads-member",
                List.of("advertisers"),
                "hr-member",
                List.of("recruiters"),
                "admin",
                List.of("platform"),
                "visitor",
                List.of("canteen")));
        site = node(home, new TestNode.World(), moreConfig);
    }

    Site node(Path home, TestNode.World world, String moreConfig) throws IOException {
        return new Site(new TestNode(home, world, "", "monitors: []")
                .write("belfry.yaml", CONFIG.formatted(provider.settings()) + moreConfig)
                .write("payroll.csv", "name,wage\nsalaries,50\n")
                .depths("banners,50")
                .write("rules/ads/r.yaml", RULE.formatted("ads-deep", "queues", "depth"))
                .write("rules/hr/r.yaml", RULE.formatted("hr-deep", "payroll", "wage"))
                .restart());
    }

    public String url() {
        return site.url();
    }

    public void minute() {
        site.after("banners,50");
    }

    /** What the browser gets on its return from the provider. */
    Site.Answer returnFrom(String start, String person) {
        return returnFrom(site, start, person);
    }

    private Site.Answer returnFrom(Site site, String start, String person) {
        Site.Answer leaving = site.get(start);
        return site.call(
                "GET",
                provider.authorize(leaving.header("Location"), person),
                "",
                "Cookie",
                leaving.cookie("belfry_attempt"));
    }

    Site.Visitor signIn(String person) {
        return signIn(site, person);
    }

    Site.Visitor signIn(Site site, String person) {
        return site.new Visitor(returnFrom(site, "/sign-in", person).cookie("belfry_session"));
    }

    /** The code that the browser shows for the address that `belfry login` printed. */
    public String codeFor(String start, String person) {
        return Site.first(
                "(?<=readonly value=\")\\w+", returnFrom(start, person).body());
    }

    /** The token that `belfry login` would keep. */
    String token(String person) throws IOException {
        String code = codeFor("/sign-in?challenge=" + Sessions.challengeOf("v"), person);
        return site.call("POST", "/api/v1/login", "{\"code\": \"" + code + "\", \"verifier\": \"v\"}")
                .json()
                .get("token")
                .asText();
    }

    Site.Answer api(String token, String method, String path, String body) {
        return site.call(method, Router.API + path, body.replace('\'', '"'), "Authorization", "Bearer " + token);
    }

    @Override
    public void close() {
        site.close();
        provider.close();
    }
}
