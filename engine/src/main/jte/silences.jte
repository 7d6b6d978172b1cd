@import dev.belfry.engine.alerting.alert.Silence
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Paged
@import java.util.Map
@param Frame frame
@param Paged<Silence> model
@template.parts.layout(frame, "Silences", "silences", body = @`
    <div class="heading">
        <div>
            <h1>Silences</h1>
            <p>Alerts that match are still recorded, but page nobody. Whoever was paged still gets the resolve.</p>
        </div>
    </div>
    <section class="card">
        @if(model.total() == 0)
            @template.parts.empty("muted", "Nothing is silenced", text = @`A silence starts from an alert's page, or from here.`)
        @else
            @template.parts.silences(frame, model.items())
            @template.parts.pager(frame, model)
        @endif
    </section>
    @if(frame.viewer().mayAct())
        <section class="card">
            <header><h2>New silence</h2></header>
            @template.parts.form(frame, "silence", Map.of(), id = "new-silence", look = "inset", body = @`
                <div id="selector" class="fields">
                    <label class="grow">Monitor <input name="monitor" required placeholder="A name, billing-* or *"></label>
                    <label class="grow">Source <input name="source" placeholder="Any"></label>
                    <label class="grow">Key <input name="key" placeholder="tenant=acme, job=load"></label>
                    <label class="grow">Labels <input name="label" placeholder="tier=gold"></label>
                </div>
                <div id="matches" aria-live="polite" hx-post="silence-matches" hx-trigger="input from:#selector delay:300ms" hx-sync="this:replace"></div>
                <div class="fields">@template.parts.silenceFields(frame)</div>
            `)
        </section>
    @endif
`)
