@import dev.belfry.engine.interfaces.web.page.Frame
@import java.util.List
@param Frame frame
@param List<String> spans
@param String current
<nav class="segments" aria-label="Span of time">
    @for(String span : spans)
        <a href="${frame.with("span", span)}" aria-current="${span.equals(current) ? "true" : null}">${span}</a>
    @endfor
</nav>
