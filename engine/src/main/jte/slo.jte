@import dev.belfry.engine.support.Words
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.engine.interfaces.web.page.figures.SloPage
@import dev.belfry.rules.time.Durations
@import java.util.Optional
@param Frame frame
@param Optional<SloPage> model
!{var page = model.orElse(null);}
@template.parts.layout(frame, "SLO", "slo", body = @`
    <div class="heading">
        <div>
            <h1>Freshness SLO</h1>
            @if(page != null && page.choice().what() != null)
                <p>Data should be under ${Durations.format(page.choice().what().freshness())} old for ${Show.percent(page.choice().what().objective().doubleValue())} of each day.</p>
            @endif
        </div>
        @if(page != null)
            @template.parts.readHistory(frame, page.choice().monitor())
        @endif
    </div>
    @if(page == null)
        <section class="card">
            @template.parts.empty("target", "No objectives yet", text = @`Give a monitor <code>slo: {freshness: 15m, objective: 95%}</code>, and its days appear here.`)
        </section>
    @else
        !{var total = page.total(); var days = page.days();}
        @template.parts.picker(frame, "slo", page.choice(), more = @`@template.parts.spans(frame, SloPage.SPANS, page.span())`)
        @if(page.pipelines().total() == 0 && !frame.param("q").isEmpty())
            <section class="card">@template.parts.noKeyMatches(frame)</section>
        @elseif(total.sum().sampled() == 0)
            <section class="card">
                @template.parts.empty("target", "No days to show", text = @`Days are stored as the monitor is evaluated. Reading the history fills in earlier ones.`)
            </section>
        @else
            <div class="tiles">
                <div class="tile"><span>Minutes that were fresh</span><b>${Show.percent(total.sum().share())}</b></div>
                <div class="tile${total.daysMissed() > 0 ? " firing" : ""}"><span>Days with a miss</span><b>${total.daysMissed()}</b></div>
                <div class="tile"><span>Late runs</span><b>${Show.number(total.sum().lateRuns())}</b></div>
                <div class="tile"><span>Pipelines</span><b>${Show.number(page.pipelines().total())}</b></div>
            </div>
            <section class="card">
                <header>
                    <h2>By pipeline <small>Tap a day for its figures</small></h2>
                    <span class="legend days"><i class="perfect"></i>Always fresh <i class="met"></i>Met <i class="missed"></i>Missed <i class="none"></i>No data</span>
                </header>
                @template.parts.sloRows("Pipeline", days, page.pipelines().items())
                @template.parts.pager(frame, page.pipelines())
            </section>
            @for(SloPage.Grouping grouping : page.groupings())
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
