package dev.belfry.notifiers.slack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.belfry.notifiers.http.CallDeadline;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.notifiers.json.Json;
import dev.belfry.notifiers.text.Text;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says who pressed a button, and answers them. */
public final class SlackWorkspace {
    /** Guests of many channels and of one, people from other organisations, and accounts that are no person's. */
    private static final List<String> NOT_MEMBERS =
            List.of("is_restricted", "is_ultra_restricted", "is_stranger", "is_bot", "deleted");

    /** @param email null if the app may not read addresses */
    public record Member(String name, @Nullable String email) {}

    private final SlackApi api;
    private final Duration timeout;
    private volatile @Nullable String teamId;

    public SlackWorkspace(String token, String apiUrl, Duration timeout) {
        this.api = new SlackApi(token, apiUrl);
        this.timeout = timeout;
    }

    /** Empty unless the person is a full member of the workspace that the app is installed in. */
    public Optional<Member> whoPressed(Click click) throws CallFailed {
        String team = teamId();
        JsonNode user = user(click.user());
        // In an Enterprise organisation, team_id is only one of the person's workspaces.
        boolean belongs = user.path("team_id").asText().equals(team);
        for (JsonNode other : user.at("/enterprise_user/teams")) {
            belongs |= other.asText().equals(team);
        }
        if (!belongs || NOT_MEMBERS.stream().anyMatch(flag -> user.path(flag).asBoolean())) {
            return Optional.empty();
        }
        String name = Stream.of("/real_name", "/profile/real_name", "/name")
                .map(field -> Text.line(user.at(field).asText(), 100))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse(click.user());
        return Optional.of(new Member(name, user.at("/profile/email").textValue()));
    }

    /** The handles of the user groups that the person is in. */
    public Set<String> userGroupsOf(Click click) throws CallFailed {
        Set<String> handles = new HashSet<>();
        for (JsonNode group :
                call("usergroups.list", Map.of("include_users", "true")).path("usergroups")) {
            for (JsonNode user : group.path("users")) {
                if (user.asText().equals(click.user())) {
                    handles.add(group.path("handle").asText());
                }
            }
        }
        return handles;
    }

    /** Only the person who pressed the button sees it. */
    public void tellPrivately(Click click, String text) throws CallFailed {
        call(
                "chat.postEphemeral",
                Map.of("channel", click.channel(), "user", click.user(), "text", SlackMessage.escape(text)));
    }

    /** Puts the text in place of the buttons. It is for an incident that is over, whose message nothing else edits. */
    public void replaceButtons(Click click, String text) throws CallFailed {
        JsonNode message = Json.read(click.message());
        if (message.has("blocks")) {
            call(
                    "chat.update",
                    Map.of(
                            "channel", click.channel(),
                            "ts", click.ts(),
                            "text", message.path("text").asText(),
                            "parse", "none",
                            "blocks",
                                    SlackMessage.withButtonsReplaced(message.path("blocks"), text)
                                            .toString()));
        }
    }

    /** Slack may hide a person of another organisation altogether. */
    private JsonNode user(String id) throws CallFailed {
        try {
            return call("users.info", Map.of("user", id)).path("user");
        } catch (CallFailed e) {
            if (e.reason().matches(".*user_not_(found|visible)")) {
                return Json.object();
            }
            throw e;
        }
    }

    private String teamId() throws CallFailed {
        String known = teamId;
        if (known == null) {
            known = call("auth.test", Map.of()).path("team_id").asText();
            teamId = known;
        }
        return known;
    }

    private JsonNode call(String method, Map<String, String> arguments) throws CallFailed {
        return api.call(method, arguments, CallDeadline.after(timeout));
    }
}
