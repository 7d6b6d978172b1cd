@import dev.belfry.engine.querying.watch.TableCoverage.State
@param State state
@if(state == State.ALERTING)
    @template.parts.badge("critical", "bell", "Alerting")
@elseif(state == State.UNREADABLE)
    @template.parts.badge("warning", "warning", "Unreadable")
@elseif(state == State.UNWATCHED)
    @template.parts.badge("muted", "muted", "Unwatched")
@elseif(state == State.LEARNING)
    @template.parts.badge("muted", "pending", "Learning")
@else
    @template.parts.badge("ok", "ok", "Watched")
@endif
