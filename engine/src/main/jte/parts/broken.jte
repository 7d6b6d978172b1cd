@import dev.belfry.engine.alerting.daemon.view.Status
@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.interfaces.web.page.Show
@param Status status
!{int most = 20;}
<section id="broken" class="card alarming">
    <header>
        <h2>Broken</h2>
        <small>A breach could go unseen here</small>
    </header>
    <ul class="health">
        @for(Status.SourceHealth source : status.sources())
            @if(source.error() != null)
                <li><div><b>${source.name()} does not answer</b><code>${source.error()}</code></div></li>
            @endif
        @endfor
        @for(String error : status.ruleErrors().stream().limit(most).toList())
            <li><div><b>A rule file has a mistake</b><code>${error}</code></div></li>
        @endfor
        @for(Status.Failing failing : status.failing().stream().limit(most).toList())
            <li><div><a href="${Links.monitor(failing.monitor())}">${failing.monitor()} on ${failing.source()} ${Show.values(failing.key())}</a><code>${failing.cause()}</code></div></li>
        @endfor
        @if(status.failing().size() > most || status.ruleErrors().size() > most)
            <li><small>There are more. <code>belfry status</code> lists them.</small></li>
        @endif
    </ul>
</section>
