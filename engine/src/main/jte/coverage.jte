@import dev.belfry.engine.interfaces.web.page.figures.CoveragePage
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.notifiers.text.Text
@param Frame frame
@param CoveragePage model
!{int mostMonitors = 4;}
@template.parts.layout(frame, "Coverage", "coverage", body = @`
    <div class="heading">
        <h1>Coverage</h1>
        <form action="coverage" role="search">
            @template.parts.search(frame, "Search by table, source or monitor")
        </form>
    </div>
    @if(model.anyBroken())
        <p class="notice bad">A monitor, source or rule file is <a href="./#broken">broken</a>, so some of these tables may not be watched just now.</p>
    @endif
    @if(!model.counts().isEmpty())
        <nav class="tiles" aria-label="Tables by state">
            @for(var count : model.counts().entrySet())
                !{String state = Text.lowerCase(count.getKey()); boolean chosen = frame.param("q").equals("state=" + state);}
                <a class="tile ${state}" href="${frame.with("q", chosen ? "" : "state=" + state)}" aria-current="${chosen ? "true" : null}">
                    <span>${Show.sentence(state)}</span>
                    <b>${Show.number(count.getValue())}</b>
                </a>
            @endfor
        </nav>
    @endif
    <section class="card">
        @if(model.tables().total() > 0)
            <div class="scroll" tabindex="0">
                <table class="stacked">
                    <thead><tr><th>Table</th><th>State</th>@if(model.manySources())<th>Source</th>@endif<th class="number">Rows</th><th>Last change</th><th>Rhythm</th><th>Monitors</th></tr></thead>
                    <tbody>
                    @for(var table : model.tables().items())
                        <tr>
                            <th scope="row"><a class="name" href="${Links.table(table.source(), table.table())}">${table.table().toString()}</a></th>
                            <td>@template.parts.tableState(table.state())</td>
                            @if(model.manySources())<td data-name="Source">${table.source()}</td>@endif
                            <td data-name="Rows" class="number">@if(table.rows() != null)${Show.number(table.rows())}@endif</td>
                            <td data-name="Last change">@if(table.changedAt() != null)@template.parts.when(frame, table.changedAt())@endif</td>
                            <td data-name="Rhythm" class="text">@if(table.rhythm() != null)${Show.sentence(table.rhythm())}@endif</td>
                            <td data-name="Monitors" class="text">
                                @for(String name : table.monitors().stream().limit(mostMonitors).toList())<a class="chip" href="${Links.monitor(name)}">${name}</a> @endfor
                                @if(table.monitors().size() > mostMonitors)<a href="${Links.table(table.source(), table.table())}"><small>and ${table.monitors().size() - mostMonitors} more</small></a>@endif
                            </td>
                        </tr>
                    @endfor
                    </tbody>
                </table>
            </div>
            @template.parts.pager(frame, model.tables())
        @elseif(frame.param("q").isEmpty())
            @template.parts.empty("grid", "No table is watched", text = @`A monitor with <code>tables</code> and <code>watch</code> covers a whole schema. <code>belfry coverage</code> lists the tables that have no monitor.`)
        @else
            @template.parts.empty("search", "No table matches", text = @`Try fewer words, or <a href="coverage">see all tables</a>.`)
        @endif
    </section>
`)
