package dev.belfry.engine.alerting.daemon.control;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Who is asking. Every view and every act takes one.
 *
 * @param via what showed who they are, for the audit trail
 * @param person as the identity provider names them; null for a token, whose holder says who they are
 * @param teams those of a {@link Role#MEMBER}; someone in no team sees nothing
 */
public record Caller(Role role, String via, @Nullable String person, Set<String> teams) {
    public static final Caller OPERATOR = new Caller(Role.ADMIN, "the operator's token", null, Set.of());
    public static final Caller READER = new Caller(Role.READER, "the read token", null, Set.of());

    public enum Role {
        /** Sees everything and changes nothing. */
        READER,
        /** Sees and acts on what their teams own. */
        MEMBER,
        /** Sees and acts on everything. */
        ADMIN
    }

    public Caller {
        teams = Collections.unmodifiableSet(new TreeSet<>(teams));
    }

    public boolean seesAll() {
        return role != Role.MEMBER;
    }

    /** @param team null for the operator */
    public boolean sees(@Nullable String team) {
        return seesAll() || (team != null && teams.contains(team));
    }

    public boolean mayAct() {
        return role == Role.ADMIN || !teams.isEmpty();
    }
}
