@import dev.belfry.engine.interfaces.web.page.Frame
@import java.time.Instant
@param Frame frame
@param Instant time
<time datetime="${time.toString()}" title="${frame.exact(time)}">${frame.relative(time)}</time>