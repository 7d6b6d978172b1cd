@import dev.belfry.engine.alerting.daemon.view.AuditView
@import dev.belfry.engine.interfaces.web.page.AuditPage
@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param AuditPage model
@template.parts.layout(frame, "Audit", "audit", body = @`
    <div class="heading">
        <div>
            <h1>Audit</h1>
            <p>Who acknowledged, silenced or retried what, and when the rules changed.</p>
        </div>
        <form role="search" action="audit">@template.parts.search(frame, "Person, monitor or team")</form>
    </div>
    <section class="card">
        @if(model.entries().isEmpty())
            @template.parts.empty("book", frame.param("q").isEmpty() ? "Nothing has been done yet" : "Nothing matches", text = @`Every act is listed here, for as long as history is kept.`)
        @else
            <ul class="alerts">
                @for(AuditView entry : model.entries())
                    <li>
                        @template.parts.badge("muted", "book", entry.teams().isEmpty() ? "Operator" : entry.teams().size() == 1 ? entry.teams().get(0) : entry.teams().size() + " teams")
                        <div class="about">
                            <p><span class="name">${entry.who()}</span> ${entry.action()} ${entry.subject()}</p>
                            <small>Through ${entry.via()}, at ${frame.exact(entry.at())}</small>
                        </div>
                        <div class="age">@template.parts.when(frame, entry.at())</div>
                    </li>
                @endfor
            </ul>
            @if(model.older() != null)
                <nav class="pager" aria-label="More rows"><a class="button" rel="next" href="${frame.with("page", model.older().toString())}">Older</a></nav>
            @endif
        @endif
    </section>
`)
