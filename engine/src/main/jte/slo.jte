@import dev.belfry.engine.support.Words
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.engine.interfaces.web.page.SloPage
@import dev.belfry.rules.criteria.Slo
@import dev.belfry.rules.model.Durations
@param Frame frame
@param SloPage model
!{var monitor = model.choice().monitor(); var total = model.total(); var days = model.days();}
@template.parts.layout(frame, "SLO", "slo", body = @`
    <div class="heading">
        <div>
            <h1>Freshness SLO</h1>
            @if(monitor != null && monitor.what() instanceof Slo slo)
                <p>Data should be under ${Durations.format(slo.freshness())} old for ${Show.percent(slo.objective().doubleValue())} of each day.</p>
            @endif
        </div>
        @if(monitor != null)
            @template.parts.readHistory(frame, monitor)
        @endif
    </div>
    @if(monitor == null)
        <section class="card">
            @template.parts.empty("target", "No objectives yet", text = @`Give a monitor <code>slo: {freshness: 15m, objective: 95%}</code>, and its days appear here.`)
        </section>
    @else
        @template.parts.picker(frame, "slo", model.choice(), more = @`@template.parts.spans(frame, SloPage.SPANS, model.span())`)
        @if(model.matching() == 0 && !frame.param("q").isEmpty())
            <section class="card">@template.parts.noKeyMatches(frame)</section>
        @elseif(total.sum().sampled() == 0)
            <section class="card">
                @template.parts.empty("target", "No days to show", text = @`Days are stored as the monitor is evaluated. Reading the history fills in earlier ones.`)
            </section>
        @else
            @if(model.matching() > model.pipelines().total())
                <p class="notice">These figures cover the first ${Show.number(model.pipelines().total())} of ${Words.count(model.matching(), "pipeline")}. Search to narrow them, or run <code>belfry slo</code> for all.</p>
            @endif
            <div class="tiles">
                <div class="tile"><span>Minutes that were fresh</span><b>${Show.percent(total.sum().share())}</b></div>
                <div class="tile${total.daysMissed() > 0 ? " firing" : ""}"><span>Days with a miss</span><b>${total.daysMissed()}</b></div>
                <div class="tile"><span>Late runs</span><b>${Show.number(total.sum().lateRuns())}</b></div>
                <div class="tile"><span>Pipelines</span><b>${Show.number(model.pipelines().total())}</b></div>
            </div>
            <section class="card">
                <header>
                    <h2>By pipeline <small>Tap a day for its figures</small></h2>
                    <span class="legend days"><i class="perfect"></i>Always fresh <i class="met"></i>Met <i class="missed"></i>Missed <i class="none"></i>No data</span>
                </header>
                @template.parts.sloRows("Pipeline", days, model.pipelines().items())
                @template.parts.pager(frame, model.pipelines())
            </section>
            @for(SloPage.Grouping grouping : model.groupings())
                <section class="card">
                    <header>
                        <h2>By ${grouping.name()}</h2>
                        <small>@if(grouping.groups() > grouping.rows().size())The worst ${grouping.rows().size()} of ${grouping.groups()}. @endif A day is missed if one of its pipelines missed it.</small>
                    </header>
                    @template.parts.sloRows(Show.sentence(grouping.name()), days, grouping.rows())
                </section>
            @endfor
            <section class="card">
                <header><h2>Late runs per day</h2><small>At most ${Show.number(total.mostLateRuns())}</small></header>
                <figure class="bars">
                    <svg role="img" tabindex="0" data-cells="All pipelines" aria-label="Late runs per day">
                        @for(int day = 0; day < days.size(); day++)
                            !{long late = total.cells().get(day).lateRuns(); double height = (double) late / Math.max(1, total.mostLateRuns());}
                            <rect class="normal" x="${Show.length((day + 0.1) / days.size())}" width="${Show.length(0.8 / days.size())}" y="${Show.length(1 - height)}" height="${Show.length(height)}" rx="2"><title>${days.get(day)}: ${Words.count(late, "late run")}</title></rect>
                        @endfor
                    </svg>
                    <figcaption class="ends"><span>${days.get(0)}</span><span>Today</span></figcaption>
                </figure>
            </section>
        @endif
    @endif
`)
