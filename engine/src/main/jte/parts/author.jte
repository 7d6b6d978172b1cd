@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@if(frame.viewer().name().isEmpty())
    <label>Your name <input name="author" required maxlength="100" autocomplete="name"></label>
@endif
