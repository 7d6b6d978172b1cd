@import dev.belfry.engine.interfaces.web.page.figures.Choice
@import dev.belfry.engine.interfaces.web.page.Frame
@import gg.jte.Content
@param Frame frame
@param String page
@param Choice<?> choice
@param Content more = null
<div class="toolbar">
    <form class="fields grow" action="${page}" role="search">
        <select name="monitor" aria-label="Monitor">
            @for(String name : choice.names())
                <option selected="${name.equals(choice.monitor().name())}">${name}</option>
            @endfor
        </select>
        @template.parts.search(frame, "Search keys and sources")
        <button>Show</button>
    </form>
    ${more}
</div>
@if(!choice.failures().isEmpty())
    <p class="notice bad">This monitor cannot be evaluated, so what follows is out of date: <code>${choice.failures().get(0)}</code></p>
@endif
