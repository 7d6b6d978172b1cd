@import dev.belfry.engine.alerting.replay.tune.Tuning
@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param Tuning model
<section class="card">
    <header><h2>Tuning ${model.monitor()}</h2><small>Since ${frame.clock(model.from())}</small></header>
    <p class="notice">${model.finding()}</p>
    @if(model.after() != null)
        <dl class="figures inset">
            <div><dt>Pages</dt><dd>${model.before().pages()} → ${model.after().pages()}</dd></div>
            <div><dt>Incidents</dt><dd>${model.before().incidents()} → ${model.after().incidents()}</dd></div>
            <div><dt>Marked false</dt><dd>${model.before().falseAlarms()} → ${model.after().falseAlarms()}</dd></div>
        </dl>
        @for(Tuning.Kept kept : model.kept())
            <p class="hint">${kept.describe(frame.zone())}</p>
        @endfor
    @endif
    @for(String note : model.notes())
        <p class="hint">${note}</p>
    @endfor
    @if(model.after() != null)
        <p class="hint">${model.instruction()}</p>
        @if(model.rule() != null)<pre tabindex="0">${model.rule()}</pre>@endif
    @endif
</section>
