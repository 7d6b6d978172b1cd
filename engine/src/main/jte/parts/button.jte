@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param String action
@param String field
@param String value
@param String text
@param String back = null
@if(frame.viewer().mayAct())
    <form method="post" action="${action}" hx-post="${action}">
        @template.parts.proof(frame, back)
        <input type="hidden" name="author" value="${frame.viewer().name()}">
        <button name="${field}" value="${value}">${text}</button>
    </form>
@endif
