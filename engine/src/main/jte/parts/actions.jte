@import dev.belfry.engine.interfaces.web.page.Frame
@import java.util.Map
@param Frame frame
@param String monitor
@param String alert
@param boolean unacknowledged
@param boolean markable = false
@param boolean forgettable = false
<%-- What can be done to one alert or, if `alert` is empty, to all of a monitor's. --%>
!{var subject = Map.of("monitor", monitor, "alert", alert); String all = alert.isEmpty() ? " all" : "";}
@if(frame.viewer().mayAct())
    @if(unacknowledged)
        @template.parts.form(frame, "acknowledge", subject, id = "acknowledge", body = @`
            @template.parts.author(frame)
            <input name="note" maxlength="1000" placeholder="Add a note" aria-label="Note">
            <button class="primary">@template.parts.icon("acknowledged")Acknowledge${all}</button>
        `)
    @endif
    <details id="silence">
        <summary class="button">@template.parts.icon("muted")Silence${all}</summary>
        @template.parts.form(frame, "silence", subject, body = @`@template.parts.silenceFields(frame)`)
    </details>
    @if(markable)
        <details id="mark">
            <summary class="button">@template.parts.icon("flag")Mark</summary>
            @template.parts.form(frame, "mark", subject, body = @`
                @template.parts.author(frame)
                <label class="grow">Note <input name="note" maxlength="1000" placeholder="Optional"></label>
                <%-- Enter presses a form's first button. This one is disabled, so that Enter chooses neither mark. --%>
                <button hidden disabled></button>
                <button name="mark" value="false_alarm">False alarm</button>
                <button name="mark" value="real">Real</button>
            `)
        </details>
    @endif
    @if(forgettable)
        <details id="forget">
            <summary class="button">@template.parts.icon("forget")Forget</summary>
            @template.parts.form(frame, "forget", subject, body = @`
                <p class="grow">If this key has been retired, forgetting it closes its alert. Belfry watches it again once it has new rows.</p>
                @template.parts.author(frame)
                <button>Forget this key</button>
            `)
        </details>
    @endif
@endif
