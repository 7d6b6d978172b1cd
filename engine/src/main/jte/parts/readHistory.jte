@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.rules.model.Monitor
@import java.util.Map
@param Frame frame
@param Monitor monitor
@template.parts.form(frame, "read-history", Map.of("monitor", monitor.name(), "q", frame.param("q")), body = @`
    <button title="Queries the source, which may wake a warehouse">@template.parts.icon("recovering")Read history from the source</button>
`)
