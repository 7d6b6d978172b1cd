@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
<input type="hidden" name="proof" value="${frame.viewer().proof()}">
<input type="hidden" name="back" value="${frame.here()}">
