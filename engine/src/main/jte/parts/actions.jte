@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param String monitor
@param String alert
@param boolean unacknowledged
@if(frame.viewer().mayAct())
    @if(unacknowledged)
        <form id="acknowledge" class="fields" method="post" action="acknowledge" hx-post="acknowledge">
            @template.parts.proof(frame)
            <input type="hidden" name="monitor" value="${monitor}">
            <input type="hidden" name="alert" value="${alert}">
            @template.parts.author(frame)
            <label>Note <input name="note" maxlength="1000" placeholder="optional"></label>
            <button class="primary">@template.parts.icon("acknowledged")${alert.isEmpty() ? "Acknowledge all" : "Acknowledge"}</button>
        </form>
    @endif
    <details id="silence">
        <summary class="button">@template.parts.icon("muted")${alert.isEmpty() ? "Silence all" : "Silence"}</summary>
        <form class="fields" method="post" action="silence" hx-post="silence">
            <input type="hidden" name="monitor" value="${monitor}">
            <input type="hidden" name="alert" value="${alert}">
            @template.parts.silenceFields(frame)
        </form>
    </details>
@endif
