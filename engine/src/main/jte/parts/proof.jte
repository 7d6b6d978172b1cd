@import dev.belfry.engine.interfaces.web.page.Frame
@import java.util.UUID
@param Frame frame
<%-- `proof` ties a form to its login, and `submission` lets the server recognize a form that is sent again. --%>
<input type="hidden" name="proof" value="${frame.viewer().proof()}">
<input type="hidden" name="submission" value="${UUID.randomUUID().toString()}">
