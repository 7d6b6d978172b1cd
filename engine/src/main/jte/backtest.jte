@import dev.belfry.engine.support.Words
@import dev.belfry.engine.alerting.replay.Outcome
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.engine.interfaces.web.page.BacktestPage
@import dev.belfry.rules.time.Durations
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
    !{var outcome = model.outcome().of(name); var chart = model.chart(name);}
    <section class="card">
        <header>
            <h2>${name}</h2>
            <small>@if(model.before() != null && model.before().monitors().contains(name))In force → this draft. @endif@if(outcome.series().size() > chart.lines().size())The chart shows ${chart.lines().size()} of ${Words.count(outcome.series().size(), "key")}.@endif</small>
        </header>
        @for(Outcome.Trouble trouble : outcome.errors().stream().limit(3).toList())
            <p class="notice bad">${Words.count(trouble.count(), "evaluation")} failed${trouble.abandoned() ? ", and the rest were not tried" : ""}: <code>${trouble.cause()}</code></p>
        @endfor
        @if(model.before() != null && !model.before().of(name).errors().isEmpty())
            <p class="notice bad">The rule in force failed, so its figures are too low: <code>${model.before().of(name).errors().get(0).cause()}</code></p>
        @endif
        <dl class="figures inset">
            <div><dt>Incidents</dt><dd>${model.change(name, own -> Show.number(own.incidents().size()))}</dd></div>
            <div><dt>Time firing</dt><dd>${model.change(name, own -> Durations.format(own.timeFiring()))}</dd></div>
            @for(var recipient : model.recipients(name))
                <div><dt>To ${recipient.toString()}</dt><dd>${model.pages(name, recipient)}</dd></div>
            @endfor
        </dl>
        @template.parts.chart(chart)
        @if(!outcome.incidents().isEmpty())
            <div class="scroll" tabindex="0">
                <table class="stacked">
                    <thead><tr><th>Key</th><th>Highest severity</th><th>Opened</th><th>Lasted</th><th>Why it opened</th></tr></thead>
                    <tbody>
                    @for(Outcome.Firing incident : model.incidents(name))
                        !{String severity = incident.severity().toString();}
                        <tr>
                            <th scope="row">${Show.label(incident.key(), incident.source(), false)}</th>
                            <td>@template.parts.badge(severity, severity, Show.sentence(severity))</td>
                            <td data-name="Opened">${frame.clock(incident.opened())}</td>
                            <td data-name="Lasted">${incident.closed() == null ? "still open" : Durations.format(Duration.between(incident.opened(), incident.closed()))}</td>
                            <td data-name="Why it opened" class="text">${incident.message()}</td>
                        </tr>
                    @endfor
                    </tbody>
                </table>
            </div>
            @if(outcome.incidents().size() > BacktestPage.MOST_INCIDENTS)
                <footer><small>These are ${BacktestPage.MOST_INCIDENTS} of ${Show.number(outcome.incidents().size())}: the most severe, and then the newest. <code>belfry backtest</code> lists all.</small></footer>
            @endif
        @endif
    </section>
@endfor
