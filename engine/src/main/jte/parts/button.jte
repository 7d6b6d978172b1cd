@import dev.belfry.engine.interfaces.web.page.Frame
@import java.util.Map
@param Frame frame
@param String action
@param String field
@param String value
@param String text
@param String back = null
@template.parts.form(frame, action, Map.of(field, value), back = back, body = @`<button>${text}</button>`)
