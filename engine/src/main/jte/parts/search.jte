@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param String hint
<label class="search">
    @template.parts.icon("search")
    <input type="search" name="q" value="${frame.param("q")}" placeholder="${hint}" aria-label="${hint}">
    <kbd aria-hidden="true">/</kbd>
</label>
@if(!frame.param("span").isEmpty())
    <input type="hidden" name="span" value="${frame.param("span")}">
@endif
