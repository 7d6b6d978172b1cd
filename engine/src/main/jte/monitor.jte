@import dev.belfry.engine.support.Words
@import dev.belfry.engine.alerting.daemon.chart.Backfill
@import dev.belfry.engine.alerting.daemon.chart.Trace
@import dev.belfry.engine.alerting.daemon.view.AlertView
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.interfaces.web.page.MonitorPage
@import dev.belfry.engine.interfaces.web.page.Show
@param Frame frame
@param MonitorPage model
!{var summary = model.summary(); boolean watches = summary != null && summary.first().what().readsCatalog();}
@template.parts.layout(frame, model.name(), "monitors", body = @`
    <nav class="crumbs" aria-label="Path"><a href="monitors">Monitors</a></nav>
    <div class="heading">
        <div>
            <h1>${model.name()}</h1>
            @if(summary == null)
                <p>No rule of this name is in force. It is one of Belfry's own alerts, or was removed, or waits for its rows.</p>
            @else
                <p>${summary.first().what().label()} on ${Show.sources(summary.sources())}@if(summary.instances() > summary.sources().size()), ${Words.count(summary.instances(), "instance")}@endif@if(summary.ranAt() != null), last run @template.parts.when(frame, summary.ranAt())@endif</p>
            @endif
        </div>
        <div class="actions">
            @if(summary != null && summary.first().what().scoresDays())
                <a class="button" href="${Links.about("slo", model.name())}">@template.parts.icon("target")SLO</a>
            @elseif(summary != null && summary.first().what().gradesPeriods())
                <a class="button" href="${Links.about("volume", model.name())}">@template.parts.icon("bars")Volume</a>
            @elseif(watches)
                <a class="button" href="coverage?q=${Words.inUrl(model.name())}">@template.parts.icon("grid")Coverage</a>
            @elseif(summary != null && Backfill.suits(summary.first()))
                @template.parts.readHistory(frame, summary.first())
            @endif
            @template.parts.actions(frame, model.name(), "", model.alerts().stream().anyMatch(AlertView::awaitsAcknowledgement))
        </div>
    </div>
    @if(summary != null && !summary.failures().isEmpty())
        <p class="notice bad">It cannot be evaluated, so its alerts stay as they were: <code>${summary.failures().get(0)}</code></p>
    @endif
    @template.parts.olderVersion(model.definition())
    @if(!model.silences().isEmpty())
        <section class="card" aria-label="Silences">@template.parts.silences(frame, model.silences())</section>
    @endif
    @if(model.open() > 0)
        <section class="card">
            <header>
                <h2>${Words.count(model.open(), "open alert")}</h2>
                @if(model.open() > model.alerts().size())
                    <a href="${Links.search("monitor=" + model.name())}">See all</a>
                @endif
            </header>
            @template.parts.alerts(frame, model.alerts())
        </section>
    @endif
    @if(!watches)
        @template.parts.history(frame, model.chart(), model.keys().total())
    @endif
    @if(model.lineage() != null)
        @template.parts.lineage(model.lineage())
    @endif
    <div class="columns even">
        <div>
            <section class="card" hidden="${watches}">
                <header>
                    <h2>${Words.count(model.keys().total(), "key")}</h2>
                    <form action="${Links.monitor(model.name())}" role="search">@template.parts.search(frame, "Search keys")</form>
                </header>
                @if(model.keys().total() == 0 && !frame.param("q").isEmpty())
                    @template.parts.noKeyMatches(frame)
                @elseif(model.keys().total() == 0)
                    @template.parts.empty("search", "No keys to show", text = @`A key is listed soon after it is first evaluated.`)
                @else
                    <div class="scroll" tabindex="0">
                        <table class="stacked">
                            <thead><tr><th>Key</th><th>Alert</th><th class="number">Latest value</th><th class="number">As of</th></tr></thead>
                            <tbody>
                            @for(Trace trace : model.keys().items())
                                <tr>
                                    <th scope="row"><a href="${Links.alert(model.name(), trace.id())}">${Show.label(trace.key(), trace.source(), summary == null || summary.sources().size() > 1)}</a></th>
                                    <td>@if(model.states().containsKey(trace.id()))@template.parts.state(model.states().get(trace.id()))@else<small>none</small>@endif</td>
                                    !{var latest = trace.latest().orElseThrow(); String value = model.chart().show(latest.value());}
                                    @if(model.chart().dots() && !model.isBreaching(trace))
                                        <td class="number" data-name="Latest value">no match</td>
                                        <td class="number"><small>last matched<br>@template.parts.when(frame, latest.time())</small></td>
                                    @else
                                        <td class="number" data-name="Latest value">${value}</td>
                                        <td class="number"><small>@template.parts.when(frame, latest.time())</small></td>
                                    @endif
                                </tr>
                            @endfor
                            </tbody>
                        </table>
                    </div>
                    @template.parts.pager(frame, model.keys())
                @endif
            </section>
            @if(model.definition() != null)
                @template.parts.definition(frame, model.definition())
            @endif
        </div>
        <div>@template.parts.timeline(frame, model.timeline(), model.name())</div>
    </div>
`)
