@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param String monitor
@param String alert
@if(frame.viewer().mayAct())
    <details id="mark">
        <summary class="button">@template.parts.icon("flag")Mark</summary>
        <form class="fields" method="post" action="mark" hx-post="mark">
            @template.parts.proof(frame)
            <input type="hidden" name="monitor" value="${monitor}">
            <input type="hidden" name="alert" value="${alert}">
            @template.parts.author(frame)
            <label>Note <input name="note" maxlength="1000"></label>
            <button name="mark" value="false_alarm">False alarm</button>
            <button name="mark" value="real">Real</button>
        </form>
    </details>
@endif
