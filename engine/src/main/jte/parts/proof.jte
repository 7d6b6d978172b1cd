@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param String back = null
<input type="hidden" name="proof" value="${frame.viewer().proof()}">
<input type="hidden" name="back" value="${back == null ? frame.here() : back}">
