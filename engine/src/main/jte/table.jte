@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.engine.interfaces.web.page.figures.TablePage
@import dev.belfry.engine.support.Words
@param Frame frame
@param TablePage model
!{var table = model.coverage();}
@template.parts.layout(frame, model.name(), "coverage", body = @`
    <nav class="crumbs" aria-label="Path"><a href="coverage">Coverage</a></nav>
    <div class="heading">
        <div>
            <h1>${model.name()}</h1>
            <p>
                A table on ${model.source()}.
                @if(!model.monitors().isEmpty())
                    Its monitors: @for(String name : model.monitors())<a href="${Links.monitor(name)}">${name}</a> @endfor
                @endif
            </p>
        </div>
        @if(table != null)@template.parts.tableState(table.state())@endif
    </div>
    @if(!model.failures().isEmpty())
        <p class="notice bad">A monitor of this table cannot be evaluated, so what follows may be out of date: <code>${model.failures().get(0)}</code></p>
    @endif
    @if(table != null && (table.rows() != null || !table.notes().isEmpty()))
        <section class="card hero" aria-label="What is known of it">
            @if(table.rhythm() != null)
                <p class="lead">It ${table.rhythm()}.</p>
            @endif
            @if(table.rows() != null)
                <dl class="figures">
                    <div><dt>Rows</dt><dd>${Show.number(table.rows())}</dd></div>
                    @if(table.changedAt() != null)
                        <div><dt>Last change</dt><dd>@template.parts.when(frame, table.changedAt())</dd></div>
                    @endif
                    @if(table.dueAt() != null)
                        <div><dt>Next change due</dt><dd>@template.parts.when(frame, table.dueAt())</dd></div>
                    @endif
                </dl>
            @endif
            @for(String note : table.notes())
                <p>${Show.sentence(note)}.</p>
            @endfor
        </section>
    @endif
    @if(!model.alerts().isEmpty())
        <section class="card">
            <header><h2>${Words.count(model.alerts().size(), "open alert")}</h2></header>
            @template.parts.alerts(frame, model.alerts().stream().limit(50).toList())
        </section>
    @endif
    @if(model.size() != null)
        <section class="card">
            <header><h2>Rows</h2></header>
            @template.parts.chart(model.size())
        </section>
    @endif
    @if(model.lineage() != null)
        @template.parts.lineage(model.lineage())
    @endif
    @if(table != null && !table.changes().isEmpty())
        <section class="card">
            <header><h2>Schema changes</h2></header>
            <ol class="timeline">
                @for(var change : table.changes())
                    <li class="changed">
                        <div>${change.text()} <time datetime="${change.at().toString()}" title="${frame.relative(change.at())}">${frame.clock(change.at())}</time></div>
                    </li>
                @endfor
            </ol>
        </section>
    @endif
`)
