@import dev.belfry.engine.interfaces.web.page.SilenceMatches
@import dev.belfry.engine.support.Words
@param SilenceMatches model
<p class="notice${model.alerts() == 0 ? " caution" : ""}">
    @if(model.alerts() > 0)
        It matches ${Words.count(model.alerts(), "open alert")}.
    @elseif(model.nearMiss() != null)
        It matches no open alert. Letter case counts, and one has <code>${model.nearMiss().toString()}</code>.
    @else
        It matches no open alert, and would mute only those that fire later.
    @endif
</p>
