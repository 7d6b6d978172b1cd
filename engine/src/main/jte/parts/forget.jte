@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param String monitor
@param String alert
@if(frame.viewer().mayAct())
    <details id="forget">
        <summary class="button">Forget</summary>
        <form class="fields" method="post" action="forget" hx-post="forget">
            @template.parts.proof(frame)
            <input type="hidden" name="monitor" value="${monitor}">
            <input type="hidden" name="alert" value="${alert}">
            <p>If this key is retired, close its alert. It is watched again once it has new rows.</p>
            @template.parts.author(frame)
            <button>Forget this key</button>
        </form>
    </details>
@endif
