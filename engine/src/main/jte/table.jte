@import dev.belfry.engine.alerting.daemon.view.TableView
@import dev.belfry.engine.interfaces.web.page.Diagram
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.support.Words
@param Frame frame
@param TableView model
@template.parts.layout(frame, model.node().toString(), "monitors", body = @`
    <nav class="crumbs" aria-label="Path"><a href="monitors">Monitors</a></nav>
    <div class="heading">
        <div>
            <h1>${model.node().toString()}</h1>
            <p>
                A table on ${model.source()}.
                @if(!model.monitors().isEmpty())
                    Its monitors: @for(String name : model.monitors())<a href="${Links.monitor(name)}">${name}</a> @endfor
                @endif
            </p>
        </div>
    </div>
    @template.parts.lineage(Diagram.of(model.source(), model.node(), model.troubled()))
    @if(!model.alerts().isEmpty())
        <section class="card">
            <header><h2>${Words.count(model.alerts().size(), "open alert")}</h2></header>
            @template.parts.alerts(frame, model.alerts().stream().limit(50).toList())
        </section>
    @endif
`)
