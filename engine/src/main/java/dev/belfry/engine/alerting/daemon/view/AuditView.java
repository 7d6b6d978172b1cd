package dev.belfry.engine.alerting.daemon.view;

import dev.belfry.engine.alerting.daemon.control.Caller;
import dev.belfry.engine.alerting.store.history.AuditEntry;
import dev.belfry.engine.alerting.store.history.AuditLog;
import java.time.Instant;
import java.util.List;

/** An {@link AuditEntry} with its id, from which the next page of a list starts. */
public record AuditView(
        long id, Instant at, String who, String via, String action, String subject, List<String> teams) {

    static AuditView of(AuditLog.Numbered numbered, Caller caller) {
        AuditEntry entry = numbered.entry();
        return new AuditView(
                numbered.id(),
                entry.at(),
                entry.who(),
                entry.via(),
                entry.action(),
                entry.subject(),
                entry.teams().stream().filter(caller::sees).sorted().toList());
    }
}
