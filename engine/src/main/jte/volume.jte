@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.support.Words
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.engine.interfaces.web.page.figures.VolumePage
@import dev.belfry.rules.time.Durations
@import java.util.Optional
@param Frame frame
@param Optional<VolumePage> model
!{var page = model.orElse(null);}
@template.parts.layout(frame, "Volume", "volume", body = @`
    <div class="heading">
        <div>
            <h1>Volume</h1>
            @if(page != null && page.choice().what() != null)
                <p><code>${page.choice().what().measure()}</code> per ${Durations.format(page.choice().what().per())}, against the mean of the ${Durations.format(page.choice().what().span())} before.</p>
            @endif
        </div>
        @if(page != null)
            @template.parts.readHistory(frame, page.choice().monitor())
        @endif
    </div>
    @if(page == null)
        <section class="card">
            @template.parts.empty("bars", "No baselines yet", text = @`Give a monitor <code>measure: count(*)</code>, <code>per: 1d</code> and <code>baseline: 90d</code>, and its days appear here.`)
        </section>
    @else
        @template.parts.picker(frame, "volume", page.choice())
        @if(!page.alerts().isEmpty())
            <section class="card">
                <header>
                    <h2>${Words.count(page.open(), "open alert")}</h2>
                    @if(page.open() > page.alerts().size())
                        <a href="${Links.search("monitor=" + page.choice().monitor().name())}">See all</a>
                    @endif
                </header>
                @template.parts.alerts(frame, page.alerts())
            </section>
        @endif
        @if(page.keys().total() == 0 && !frame.param("q").isEmpty())
            <section class="card">@template.parts.noKeyMatches(frame)</section>
        @elseif(page.keys().total() == 0)
            <section class="card">
                @template.parts.empty("bars", "No periods to show", text = @`Periods are stored as they are judged. Reading the history fills in earlier ones.`)
            </section>
        @else
            <p class="legend grades"><i class="normal"></i>Normal <i class="low">▾</i>Low <i class="high">▴</i>High <i class="flag">!</i>Flag <i class="missing">×</i>Missing <i class="mean"></i>Mean</p>
        @endif
        <div class="grid">
            @for(VolumePage.Bars key : page.keys().items())
                @if(!key.bars().isEmpty())
                    <section class="card">
                        <header>
                            <h2><a href="${key.link()}">${key.label()}</a></h2>
                            <small>${key.last().words()}</small>
                        </header>
                        <figure class="bars">
                            <svg role="img" tabindex="0" data-cells="${key.label()}" aria-label="Periods of ${key.label()}, by grade">
                                @for(VolumePage.Bar bar : key.bars())
                                    !{double height = key.height(bar.grade().equals("missing") ? key.top() : bar.value());}
                                    <rect class="${bar.grade()}" x="${key.x(bar.slot() + 0.12)}" width="${key.x(0.76)}" y="${Show.length(1 - height)}" height="${Show.length(height)}" rx="1.5"><title>${bar.words()}</title></rect>
                                    @if(!bar.mark().isEmpty())
                                        <text class="${bar.grade()}" x="${key.x(bar.slot() + 0.5)}" y="${Show.length(0.97 - height)}">${bar.mark()}</text>
                                    @endif
                                    @if(bar.mean() != null)
                                        <line x1="${key.x(bar.slot())}" x2="${key.x(bar.slot() + 1)}" y1="${Show.length(1 - key.height(bar.mean()))}" y2="${Show.length(1 - key.height(bar.mean()))}"></line>
                                    @endif
                                @endfor
                            </svg>
                            <figcaption class="ends"><span>${key.bars().get(0).slot() == 0 ? key.bars().get(0).period() : ""}</span><span>${key.last().period()}</span></figcaption>
                        </figure>
                        <footer class="chips">
                            @for(VolumePage.Bar bar : key.bars().stream().filter(VolumePage.Bar::isBad).toList())
                                @template.parts.badge("critical", bar.grade().equals("flag") ? "warning" : "critical", Show.sentence(bar.grade()) + " " + bar.period())
                            @else
                                @if(key.alerting())
                                    <small>It has <a href="${key.link()}">an open alert</a>.</small>
                                @elseif(!page.choice().failures().isEmpty())
                                    <small>Periods after ${key.last().period()} may not have been judged.</small>
                                @else
                                    <small>Nothing is missing or flagged in the ${Words.count(key.bars().size(), "period")} shown.</small>
                                @endif
                            @endfor
                            @if(key.earlierBad() > 0)<small>Missing or flagged before these: ${key.earlierBad()}</small>@endif
                        </footer>
                    </section>
                @endif
            @endfor
        </div>
        @template.parts.pager(frame, page.keys())
    @endif
`)
