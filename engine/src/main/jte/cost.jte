@import dev.belfry.engine.support.Words
@import dev.belfry.engine.querying.cost.CostReport
@import dev.belfry.engine.alerting.daemon.chart.CostCards
@import dev.belfry.engine.interfaces.web.page.figures.CostPage
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.rules.text.ByteSizes
@import dev.belfry.rules.time.Durations
@import java.time.Duration
@param Frame frame
@param CostPage model
@template.parts.layout(frame, "Cost", "cost", body = @`
    <div class="heading">
        <div>
            <h1>Cost</h1>
            <p>Who keeps each warehouse awake. A relative cost of 1 is a query in every minute of the day.</p>
        </div>
        <div class="actions">
            @for(String source : model.unread())
                @template.parts.button(frame, "read-cost", "source", source, "Read the query history of " + source)
            @endfor
        </div>
    </div>
    @if(!model.teams().isEmpty())
        @template.parts.teams(model.teams())
    @endif
    @for(CostCards.Card cost : model.costs())
        !{var report = cost.report();}
        <section class="card">
            <header>
                <div>
                    <h2>${report.source()}</h2>
                    <small>${frame.exact(report.from())} to ${frame.exact(report.to())}, read ${frame.relative(cost.at())}.
                        @if(report.billsBytes())
                            Relative cost is the share of the billed bytes.
                        @else
                            Hours are simulated with an auto-suspend of ${Durations.format(Duration.ofSeconds(report.autoSuspendSeconds()))}.
                        @endif
                    </small>
                </div>
                @if(model.readable().contains(report.source()))
                    @template.parts.button(frame, "read-cost", "source", report.source(), "Read again from the source")
                @endif
            </header>
            <dl class="figures inset">
                @for(CostReport.Warehouse warehouse : report.warehouses().stream().limit(CostPage.MOST_GROUPS).toList())
                    <div>
                        <dt>${warehouse.name().isEmpty() ? "Warehouse" : warehouse.name()}</dt>
                        <dd>
                            ${Show.hours(warehouse.uptimeSeconds())} <small>awake, ${Words.count(warehouse.resumes(), "resume")}</small>
                            @template.parts.meter(CostPage.shareAwake(report, warehouse), false)
                        </dd>
                    </div>
                @endfor
            </dl>
            @if(report.groups().isEmpty())
                @template.parts.empty("coin", "No query used a warehouse", text = @`Nothing ran in this span.`)
            @else
                <div class="scroll" tabindex="0">
                    <table class="stacked">
                        <thead>
                        <tr>
                            @for(String name : report.by())<th>${Show.sentence(name.replaceFirst("(?i)_name$", ""))}</th>@endfor
                            <th>Relative cost</th>
                            <th class="number">Queries</th>
                            @if(report.billsBytes())
                                <th class="number">Billed</th>
                            @else
                                <th class="number">Saved if hourly</th>
                                <th class="number">Saved if gone</th>
                            @endif
                        </tr>
                        </thead>
                        <tbody>
                        @for(CostReport.Group group : report.groups().stream().limit(CostPage.MOST_GROUPS).toList())
                            <tr>
                                @for(var part : group.key().asMap().entrySet())
                                    <td class="text" data-name="${Show.sentence(part.getKey().replaceFirst("(?i)_name$", ""))}">${Words.shortened(Show.orNull(part.getValue()), 300)}</td>
                                @endfor
                                <td>
                                    <div class="gauge">
                                        @template.parts.meter(group.relativeCost().doubleValue(), group.deservesAttention())
                                        ${String.format(java.util.Locale.ROOT, "%.2f", group.relativeCost())}
                                        @if(group.deservesAttention())@template.parts.badge("warning", "warning", "High")@endif
                                    </div>
                                </td>
                                <td data-name="Queries" class="number">${Show.number(group.queries())}</td>
                                @if(report.billsBytes())
                                    <td data-name="Billed" class="number">${ByteSizes.format(group.bytesBilled())}</td>
                                @else
                                    <td data-name="Saved if hourly" class="number">${group.saving() == null ? "" : Show.hours(group.saving().ifAlignedSeconds())}</td>
                                    <td data-name="Saved if gone" class="number">${group.saving() == null ? "" : Show.hours(group.saving().ifGoneSeconds())}</td>
                                @endif
                            </tr>
                        @endfor
                        </tbody>
                    </table>
                </div>
                @if(report.groups().size() > CostPage.MOST_GROUPS)
                    <footer><small>These are the ${CostPage.MOST_GROUPS} costliest. <code>belfry cost</code> lists all.</small></footer>
                @endif
            @endif
        </section>
    @else
        <section class="card">
            @template.parts.empty("coin", "No query history has been read", text = @`
                @if(model.readable().isEmpty())
                    Belfry finds the history of a Snowflake or BigQuery source by itself. For another source, add this report to a rule file, with your own names for those in capitals. A button that reads it then appears here.
                @else
                    Press the button above to read it now. A report with <code>cost</code> keeps this page up to date.
                @endif
                Looking at this page never queries a source.
            `)
            @if(model.readable().isEmpty())
                <pre id="advice" tabindex="0">${"reports:\n  - name: cost\n    cost:\n      source: SOURCE\n      table: TABLE_OF_QUERIES\n    cron: 0 8 * * *\n    window: 7d\n    who: [DESTINATION]"}</pre>
            @endif
        </section>
    @endfor
    <section class="card">
        <header>
            <div>
                <h2>What Belfry itself costs</h2>
                <small>Estimated from the rules.</small>
            </div>
        </header>
        <div id="estimate" data-keep hx-get="own-cost" hx-trigger="load, refreshed from:body"><p class="hint">Working it out…</p></div>
    </section>
`)
