@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param String monitor
@if(frame.viewer().mayAct())
    <form hx-post="tune" hx-target="#tuning" hx-swap="innerHTML show:top">
        @template.parts.proof(frame)
        <input type="hidden" name="monitor" value="${monitor}">
        <button title="Backtests other settings, which may wake a warehouse">Tune</button>
    </form>
@endif
