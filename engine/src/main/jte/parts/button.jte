@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param String action
@param String field
@param String value
@param String text
@if(frame.viewer().mayAct())
    <form method="post" action="${action}">
        @template.parts.proof(frame)
        <button name="${field}" value="${value}">${text}</button>
    </form>
@endif
