@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.rules.model.Monitor
@param Frame frame
@param Monitor monitor
@if(frame.viewer().mayAct())
    <form method="post" action="read-history" hx-post="read-history">
        @template.parts.proof(frame)
        <input type="hidden" name="monitor" value="${monitor.name()}">
        <input type="hidden" name="q" value="${frame.param("q")}">
        <button title="Queries the source, which may wake a warehouse">@template.parts.icon("recovering")Read history from the source</button>
    </form>
@endif
