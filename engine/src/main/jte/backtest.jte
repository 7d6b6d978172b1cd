@import dev.belfry.engine.support.Words
@import dev.belfry.engine.alerting.replay.Outcome
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.engine.interfaces.web.page.BacktestPage
@import dev.belfry.rules.model.Durations
@import java.time.Duration
@param Frame frame
@param BacktestPage model
@for(String caveat : model.outcome().caveats())
    <p class="notice">${caveat}</p>
@endfor
@if(model.outcome().monitors().size() > BacktestPage.MOST_CHARTS)
    <p class="notice">These are the first ${BacktestPage.MOST_CHARTS} monitors. Name one to see it alone.</p>
@endif
@for(String name : model.outcome().monitors().stream().limit(BacktestPage.MOST_CHARTS).toList())
    !{var outcome = model.outcome().of(name);}
    <section class="card">
        <header><h2>${name}</h2></header>
        @for(Outcome.Trouble trouble : outcome.errors().stream().limit(3).toList())
            <p class="notice bad">${Words.count(trouble.count(), "evaluation")} failed${trouble.abandoned() ? ", and the rest were not tried" : ""}: <code>${trouble.cause()}</code></p>
        @endfor
        <dl class="figures inset">
            <div><dt>Incidents</dt><dd>${Show.number(outcome.incidents().size())}</dd></div>
            <div><dt>Time firing</dt><dd>${Durations.format(outcome.timeFiring())}</dd></div>
            @for(Outcome.Messages messages : outcome.messages())
                <div><dt>To ${messages.to().toString()}</dt><dd>${Words.count(messages.pages(), "page")}</dd></div>
            @endfor
        </dl>
        @template.parts.chart(model.chart(name))
        @if(!outcome.incidents().isEmpty())
            <div class="scroll" tabindex="0">
                <table>
                    <thead><tr><th>Opened</th><th>Lasted</th><th>Severity</th><th>Key</th><th>Why</th></tr></thead>
                    <tbody>
                    @for(Outcome.Firing incident : outcome.incidents().stream().limit(BacktestPage.MOST_INCIDENTS).toList())
                        !{String severity = incident.severity().toString();}
                        <tr>
                            <td>${frame.clock(incident.opened())}</td>
                            <td>${incident.closed() == null ? "still open" : Durations.format(Duration.between(incident.opened(), incident.closed()))}</td>
                            <td>@template.parts.badge(severity, severity, Show.sentence(severity))</td>
                            <td>${Show.label(incident.key(), incident.source(), false)}</td>
                            <td class="text">${incident.message()}</td>
                        </tr>
                    @endfor
                    </tbody>
                </table>
            </div>
            @if(outcome.incidents().size() > BacktestPage.MOST_INCIDENTS)
                <footer><small>These are the first ${BacktestPage.MOST_INCIDENTS}. <code>belfry backtest</code> lists all.</small></footer>
            @endif
        @endif
    </section>
@endfor
