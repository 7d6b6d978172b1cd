@import dev.belfry.engine.support.Words
@import dev.belfry.engine.alerting.daemon.view.Status
@import dev.belfry.engine.alerting.store.outbox.Backlog
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Show
@param Frame frame
@param Status status
<section class="card">
    <header><h2>Sources</h2></header>
    <ul class="health">
        @for(Status.SourceHealth source : status.sources())
            <li>
                <div>
                    <a href="monitors?q=${Words.inUrl("source=" + source.name())}">${source.name()}</a>
                    <small>${Words.count(source.monitors(), "monitor")}@if(source.evaluatedAt() != null), read @template.parts.when(frame, source.evaluatedAt())@endif</small>
                </div>
                @if(source.error() != null)
                    @template.parts.badge("critical", "critical", "Down")
                @elseif(source.evaluatedAt() == null)
                    @template.parts.badge("muted", "pending", "Idle")
                @else
                    @template.parts.badge("ok", "ok", "Up")
                @endif
            </li>
        @endfor
    </ul>
</section>
<section class="card">
    <header><h2>Destinations</h2></header>
    <ul class="health">
        @for(Backlog backlog : status.destinations())
            <li>
                <div>
                    <a href="${backlog.failed() > 0 ? "deliveries?status=failed" : "deliveries"}">${backlog.destination()}</a>
                    @if(backlog.lastError() != null)
                        <small>${backlog.lastError()}</small>
                    @endif
                </div>
                @if(backlog.failed() > 0)
                    @template.parts.badge("critical", "critical", Show.number(backlog.failed()) + " rejected")
                @elseif(backlog.failingSince() != null)
                    @template.parts.badge("warning", "warning", Show.number(backlog.queued()) + " waiting")
                @elseif(backlog.queued() > 0)
                    @template.parts.badge("muted", "pending", Show.number(backlog.queued()) + " queued")
                @else
                    @template.parts.badge("ok", "ok", "All sent")
                @endif
            </li>
        @endfor
    </ul>
</section>
