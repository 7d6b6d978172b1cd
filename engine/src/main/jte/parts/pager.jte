@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Paged
@import dev.belfry.engine.interfaces.web.page.Show
@param Frame frame
@param Paged<?> paged
@if(paged.total() > paged.size())
    <nav class="pager" aria-label="More rows">
        <span>${Show.number(paged.first())} to ${Show.number(paged.last())} of ${Show.number(paged.total())}</span>
        @if(paged.number() > 1)
            <a class="button" rel="prev" href="${frame.with("page", String.valueOf(paged.number() - 1))}">Previous</a>
        @endif
        @if(paged.last() < paged.total())
            <a class="button" rel="next" href="${frame.with("page", String.valueOf(paged.number() + 1))}">Next</a>
        @endif
    </nav>
@endif
