@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param String action
@param String field
@param String value
@param String text
@if(frame.viewer().mayAct())
    <form method="post" action="${action}">
        @template.parts.proof(frame)
        <input type="hidden" name="author" value="${frame.viewer().name()}">
        <button name="${field}" value="${value}">${text}</button>
    </form>
@endif
