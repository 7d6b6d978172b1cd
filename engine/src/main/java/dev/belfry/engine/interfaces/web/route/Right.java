package dev.belfry.engine.interfaces.web.route;

import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.daemon.control.Refusal;
import io.javalin.security.RouteRole;

/** Who may use a route. The views and the controls then limit each caller to their own teams. */
public enum Right implements RouteRole {
    /** Strangers too. */
    ANYONE,
    /** Anyone who has a token or has signed in. */
    READ,
    /** The members of a team, and admins. */
    ACT;

    /** @throws Refusal unless the caller has this right */
    void require(Caller caller) {
        if (this == ACT && !caller.mayAct()) {
            throw Refusal.forbidden(
                    caller.role() == Caller.Role.READER
                            ? "this token may only read"
                            : "you are in no team, so you may only read");
        }
    }
}
