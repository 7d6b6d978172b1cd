@import dev.belfry.engine.alerting.daemon.view.DeliveryView
@import dev.belfry.engine.alerting.daemon.view.AlertView
@import dev.belfry.engine.querying.verdict.Evidence
@import dev.belfry.engine.interfaces.web.page.AlertPage
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.rules.model.Key
@param Frame frame
@param AlertPage model
!{var subject = model.subject(); var alert = model.view(); var notes = model.notes(); var ending = model.ending();}
@template.parts.layout(frame, (subject.monitor() + " " + Show.values(subject.key())).strip(), "./", body = @`
    <nav class="crumbs" aria-label="Path"><a href="./">Alerts</a> <a href="${Links.monitor(subject.monitor())}">${subject.monitor()}</a></nav>
    <section class="card hero ${alert == null ? "ok" : alert.state() == AlertView.State.FIRING ? alert.severity().toString() : alert.state().toString()}">
        <div class="chips">
            <span id="state">
                @if(alert == null)
                    @template.parts.badge("ok", "ok", text = ending == null ? "No alert" : "Resolved")
                @else
                    @template.parts.state(alert)
                @endif
            </span>
            <h1>${subject.monitor()}</h1>
        </div>
        <div class="chips">
            @template.parts.key(subject.source().isEmpty() ? subject.key() : subject.key().with(Key.of("source", subject.source())))
            @if(alert != null)
                @template.parts.key(Key.of(alert.labels()))
            @endif
        </div>
        @if(alert != null)
            <p class="lead">${notes.summary() == null ? alert.message() : notes.summary()}</p>
            @if(notes.summary() != null)
                <p>${alert.message()}</p>
            @endif
            @if(notes.description() != null)
                <p class="prose">${notes.description()}</p>
            @endif
            <dl class="figures">
                @if(!model.evidence().value().isEmpty())
                    <div><dt>${model.hasCleared() ? "Last value in breach" : "Value"}</dt><dd>${model.evidence().value()}</dd></div>
                @endif
                @if(model.hasCleared() && model.latest() != null && !model.latest().breach())
                    <div><dt>Value now</dt><dd>${model.chart().show(model.latest().value())}</dd></div>
                @endif
                @if(!model.evidence().limit().isEmpty())
                    <div><dt>Against</dt><dd>${model.evidence().limit()}</dd></div>
                @endif
                <div><dt>Since ${frame.clock(alert.since())}</dt><dd>${frame.since(alert.since())}</dd></div>
                @if(alert.state() != AlertView.State.FIRING)
                    <div><dt>Severity</dt><dd>${Show.sentence(alert.severity().toString())}</dd></div>
                @endif
            </dl>
            <p class="standing">
                Seen ${frame.relative(alert.seenAt())}. ${model.standing(frame)}
                @if(notes.owner() != null)Its owner is <a href="${Links.search("owner=" + alert.owner())}">${notes.owner()}</a>.@endif
                @if(notes.runbook() != null && !notes.runbookIsLink())Runbook: ${notes.runbook()}@endif
            </p>
        @elseif(ending != null)
            <p class="lead">Resolved @template.parts.when(frame, ending.at()): ${ending.text()}</p>
        @else
            <p class="lead">No alert is open for this key.</p>
        @endif
        @for(DeliveryView delivery : model.failing())
            <div class="notice bad actions">
                <span class="grow">The ${delivery.event()} to ${delivery.to().toString()} ${delivery.status() == DeliveryView.Status.FAILED ? "was rejected" : "has not got through"}, and Belfry keeps trying: <code>${delivery.error()}</code></span>
                @template.parts.retry(frame, delivery)
            </div>
        @endfor
        @for(String failure : model.failures())
            <p class="notice bad">Its monitor cannot be evaluated, so this may be out of date: <code>${failure}</code></p>
        @endfor
        <div class="actions">
            @template.parts.actions(frame, subject.monitor(), subject.id(),
                    unacknowledged = alert != null && alert.awaitsAcknowledgement(),
                    markable = ending != null || (alert != null && alert.state() != AlertView.State.PENDING),
                    forgettable = alert != null && model.forgettable())
            @if(alert != null && notes.runbookIsLink())
                <a class="button" href="${notes.runbook()}" rel="noreferrer">@template.parts.icon("book")Runbook</a>
            @endif
        </div>
    </section>
    @template.parts.olderVersion(model.definition())
    @if(!model.silences().isEmpty())
        <section class="card" aria-label="Silences">@template.parts.silences(frame, model.silences())</section>
    @endif
    @if(model.lineage() != null)
        @template.parts.lineage(model.lineage())
    @endif
    @if((model.definition() != null && !model.definition().monitor().what().readsCatalog()) || !model.chart().lines().isEmpty())
        @template.parts.history(frame, model.chart())
    @endif
    @for(Evidence.Table table : model.evidence().tables())
        <section class="card">
            <header><h2>${table.title()}</h2></header>
            <div class="scroll" tabindex="0">
                <table class="rows stacked">
                    <thead><tr>@for(String column : table.columns())<th>${column}</th>@endfor</tr></thead>
                    <tbody>
                    @for(var row : table.rows())
                        <tr>@for(int column = 0; column < row.size(); column++)<td data-name="${table.columns().get(column)}">${Show.orNull(row.get(column))}</td>@endfor</tr>
                    @endfor
                    </tbody>
                </table>
            </div>
        </section>
    @endfor
    <div class="columns even">
        <div>@template.parts.timeline(frame, model.timeline())</div>
        @if(model.definition() != null)
            <div>@template.parts.definition(frame, model.definition())</div>
        @endif
    </div>
`)
