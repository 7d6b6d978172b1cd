@import dev.belfry.rules.model.RowPath
@import dev.belfry.engine.interfaces.web.page.EditorPage
@import dev.belfry.engine.interfaces.web.page.Frame
@import java.util.Map
@param Frame frame
@param EditorPage model
@template.parts.layout(frame, "Try a rule", "try", live = false, body = @`
    <div class="heading">
        <div>
            <h1>Try a rule</h1>
            <p>See whom it would have woken. A backtest queries the source, but saves nothing and sends nothing.</p>
        </div>
    </div>
    @if(frame.viewer().mayAct())
        @template.parts.form(frame, "backtest", Map.of("file", model.file()), id = "trial", look = "card", target = "#outcome", body = @`
            <header>
                <h2>${model.file().isEmpty() ? "A new file" : RowPath.shown(model.file())}</h2>
                <div class="actions">
                    <button id="undo" type="button" hidden>Discard my changes</button>
                    <button id="copy" type="button">Copy</button>
                </div>
            </header>
            <div class="editor" data-line="${model.line()}">
                <div class="lines" aria-hidden="true"></div>
                <textarea name="yaml" aria-label="A rule file" aria-describedby="problems" spellcheck="false" autocomplete="off" autocapitalize="off" wrap="off" hx-post="check" hx-trigger="load, input delay:400ms" hx-target="#problems" hx-sync="this:replace">${model.yaml()}</textarea>
            </div>
            <div id="problems" aria-live="polite"></div>
            <footer class="fields">
                <label>Over the last
                    <select name="span">
                        <option value="1d">day</option>
                        <option value="7d" selected>7 days</option>
                        <option value="30d">30 days</option>
                        <option value="90d">90 days</option>
                    </select>
                </label>
                @if(model.teams().size() > 1)
                    <label>With the rights of
                        <select name="team">
                            @for(String team : model.teams())
                                <option value="${team}" selected="${team.equals(model.team())}">${team.isEmpty() ? "the operator" : team}</option>
                            @endfor
                        </select>
                    </label>
                @endif
                <label>Only the monitor <input name="only" value="${model.only()}" placeholder="All"></label>
                <button id="run" class="primary">Run the backtest</button>
                <small class="busy">Replaying…</small>
            </footer>
        `)
        <p id="outdated" class="notice caution" hidden>This result is of an earlier draft. Run the backtest again.</p>
        <div id="outcome" aria-live="polite"></div>
    @else
        <section class="card">
            @template.parts.empty("flask", "This login may only read", text = @`Trying a rule runs queries, which needs a team or the operator's token.`)
        </section>
    @endif
`)
