@import dev.belfry.engine.querying.estimate.SourcePlan
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.interfaces.web.page.MonitorsPage
@import dev.belfry.engine.interfaces.web.page.Show
@param Frame frame
@param MonitorsPage model
@template.parts.layout(frame, "Monitors", "monitors", body = @`
    <div class="heading">
        <h1>Monitors</h1>
        <form action="monitors" role="search">
            @template.parts.search(frame, "Search by name, team, source, table or label")
        </form>
    </div>
    <section class="card">
        @if(model.monitors().total() > 0)
            <div class="scroll" tabindex="0">
                <table class="stacked">
                    <thead><tr><th>Monitor</th><th>State</th><th>Criterion</th><th>Source</th><th>Owner</th><th class="number">Keys</th><th>Runs</th><th>Last run</th></tr></thead>
                    <tbody>
                    @for(var item : model.monitors().items())
                        !{var row = item.summary();}
                        <tr>
                            <th scope="row"><a class="name" href="${Links.monitor(row.first().name())}">${row.first().name()}</a></th>
                            <td>
                                @if(!row.failures().isEmpty())
                                    @template.parts.badge("critical", "warning", "Broken")
                                @elseif(row.open() > 0)
                                    @template.parts.badge("warning", "bell", Show.number(row.open()) + " open")
                                @elseif(row.ranAt() == null)
                                    @template.parts.badge("muted", "pending", "Not run yet")
                                @else
                                    @template.parts.badge("ok", "ok", "Quiet")
                                @endif
                            </td>
                            <td data-name="Criterion">${row.first().what().label()}</td>
                            <td data-name="Source">${Show.sources(row.sources())}</td>
                            <td data-name="Owner">${item.owners()}</td>
                            <td data-name="Keys" class="number">${Show.number(row.keys())}</td>
                            <td data-name="Runs">${SourcePlan.spelled(row.first().schedule())}</td>
                            <td data-name="Last run">@if(row.ranAt() != null)@template.parts.when(frame, row.ranAt())@endif</td>
                        </tr>
                    @endfor
                    </tbody>
                </table>
            </div>
            @template.parts.pager(frame, model.monitors())
        @elseif(!model.disabled().isEmpty())
            @template.parts.empty("search", "No running monitor matches", text = @`Those below are disabled.`)
        @elseif(frame.param("q").isEmpty())
            @template.parts.noMonitors()
        @else
            @template.parts.empty("search", "No monitor matches", text = @`Try fewer words, or <a href="monitors">see all monitors</a>.`)
        @endif
    </section>
    @if(!model.disabled().isEmpty())
        <section class="card">
            <header><h2>Disabled</h2><small>These have <code>enabled: false</code>, and do not run.</small></header>
            <ul class="health">
                @for(var monitor : model.disabled())
                    <li><b>${monitor.name()}</b><small>${monitor.origin().place()}</small></li>
                @endfor
            </ul>
        </section>
    @endif
`)
