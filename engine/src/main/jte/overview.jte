@import dev.belfry.notifiers.text.Text
@import dev.belfry.engine.support.Words
@import dev.belfry.engine.alerting.daemon.view.DeliveryView
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Overview
@import dev.belfry.engine.interfaces.web.page.Show
@param Frame frame
@param Overview model
@template.parts.layout(frame, "Alerts", "./", body = @`
    <div class="heading">
        <h1>Alerts</h1>
        <form action="./" role="search">
            @template.parts.search(frame, "Search by monitor, team, source, tenant or label")
        </form>
    </div>
    <nav class="tiles" aria-label="States">
        @for(Overview.Tab tab : Overview.Tab.values())
            !{String state = Text.lowerCase(tab); boolean chosen = frame.param("state").equals(state);}
            <a class="tile ${model.count(tab) > 0 ? state : "zero"}" href="${frame.with("state", chosen ? "" : state)}" aria-current="${chosen ? "true" : null}">
                <span>@template.parts.icon(name = tab == Overview.Tab.FIRING ? "bell" : state)${Show.sentence(state)}</span>
                <b>${Show.number(model.count(tab))}</b>
            </a>
        @endfor
        <a class="tile ${model.status().broken() > 0 ? "firing" : "zero"}" href="${model.status().broken() > 0 ? frame.here() + "#broken" : null}">
            <span>@template.parts.icon("warning")Broken</span>
            <b>${Show.number(model.status().broken())}</b>
        </a>
    </nav>
    <div class="columns">
        <div>
            @if(model.status().broken() > 0)
                @template.parts.broken(model.status())
            @endif
            @if(!model.status().delayed().isEmpty())
                !{var delayed = model.status().delayed();}
                <p class="notice caution">Waiting for a locked table: ${Words.listed(delayed.stream().map(each -> each.monitor()).distinct().toList(), 5)}. <code>${delayed.get(0).cause()}</code></p>
            @endif
            <section class="card" aria-label="Open alerts">
                @if(model.alerts().total() > 0)
                    @template.parts.alerts(frame, model.alerts().items())
                    @template.parts.pager(frame, model.alerts())
                @elseif(!frame.param("q").isEmpty() || !frame.param("state").isEmpty())
                    @template.parts.empty("search", "No open alert matches", text = @`Search for words such as <code>tenant=acme</code>, or <a href="./">see all alerts</a>.`)
                @elseif(model.status().monitors() == 0)
                    @template.parts.noMonitors()
                @else
                    @template.parts.empty("ok", model.status().broken() > 0 ? "No alert is open" : "All is quiet", text = @`Belfry is watching <a href="monitors">${Words.count(model.status().monitors(), "monitor")}</a>.`)
                @endif
            </section>
        </div>
        <aside>
            @template.parts.health(frame, model.status())
            @if(!model.latest().isEmpty())
                <section class="card">
                    <header>
                        <h2>Latest notifications</h2>
                        <a href="deliveries">All</a>
                    </header>
                    <ul class="health">
                        @for(DeliveryView delivery : model.latest())
                            <li>
                                <div>${delivery.monitor()}<small>${Show.sentence(delivery.event())} to ${delivery.to().toString()}${delivery.status() == DeliveryView.Status.DELIVERED ? "" : ", " + Text.lowerCase(delivery.status())}</small></div>
                                <small>@template.parts.when(frame, delivery.at())</small>
                            </li>
                        @endfor
                    </ul>
                </section>
            @endif
        </aside>
    </div>
`)
