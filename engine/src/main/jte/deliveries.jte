@import dev.belfry.engine.alerting.daemon.view.DeliveryView
@import dev.belfry.engine.interfaces.web.page.DeliveriesPage
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.interfaces.web.page.Show
@param Frame frame
@param DeliveriesPage model
@template.parts.layout(frame, "Deliveries", "deliveries", body = @`
    <div class="heading">
        <div>
            <h1>Deliveries</h1>
            <p>Every notification, and what became of it.</p>
        </div>
        <div class="actions">
            @if(model.failed() > 0)
                @template.parts.button(frame, "retry-all", "all", "true", "Retry all rejected")
            @endif
            <nav class="segments" aria-label="Which">
                <a href="deliveries" aria-current="${model.onlyFailed() ? null : "true"}">All</a>
                <a href="deliveries?status=failed" aria-current="${model.onlyFailed() ? "true" : null}">Rejected (${Show.number(model.failed())})</a>
            </nav>
        </div>
    </div>
    @if(model.retried() != null)
        <p id="retried" class="notice${model.retried().isFailing() && !model.awaited() ? " bad" : ""}" role="status" data-awaited="${model.awaited() ? "true" : null}">
            The ${model.retried().event()} of ${model.retried().monitor()} to ${model.retried().to().toString()}: ${model.awaited() ? "trying again…" : model.retried().fate() + "."}
        </p>
    @endif
    <section class="card">
        @if(model.deliveries().isEmpty())
            @template.parts.empty("send", model.onlyFailed() ? "No rejected notification is left" : "Nothing has been sent", text = @`A notification that a destination rejects stays here until it is retried or dismissed.`)
        @else
            <ul class="alerts">
                @for(DeliveryView delivery : model.deliveries())
                    <li>
                        @if(delivery.status() == DeliveryView.Status.DELIVERED)
                            @template.parts.badge("ok", "ok", "Delivered")
                        @elseif(delivery.status() == DeliveryView.Status.FAILED)
                            @template.parts.badge("critical", "critical", "Rejected")
                        @elseif(delivery.status() == DeliveryView.Status.SKIPPED)
                            @template.parts.badge("muted", "muted", "Skipped")
                        @else
                            @template.parts.badge("pending", "pending", text = delivery.error() == null ? "Queued" : "Retrying")
                        @endif
                        <div class="about">
                            <div class="chips">
                                <a class="name" href="${delivery.event().equals("report") ? null : Links.monitor(delivery.monitor())}">${delivery.monitor()}</a>
                                <span class="chip"><i>${delivery.event()} to</i> ${delivery.to().toString()}</span>
                            </div>
                            <p>${delivery.summary()}</p>
                            @if(delivery.isFailing())
                                <code>${delivery.error()}</code>
                                <div class="actions">
                                    @template.parts.retry(frame, delivery)
                                    @if(delivery.status() == DeliveryView.Status.FAILED)
                                        @template.parts.button(frame, "dismiss", "id", String.valueOf(delivery.id()), "Dismiss")
                                    @endif
                                </div>
                            @elseif(delivery.error() != null)
                                <small>An earlier attempt failed: ${delivery.error()}</small>
                            @endif
                        </div>
                        <div class="age">
                            @template.parts.when(frame, delivery.at())
                            @if(delivery.attempts() > 1)<small>${delivery.attempts()} attempts</small>@endif
                        </div>
                    </li>
                @endfor
            </ul>
            @if(model.older() != null)
                <nav class="pager" aria-label="More rows"><a class="button" rel="next" href="${frame.with("page", model.older().toString())}">Older</a></nav>
            @endif
        @endif
    </section>
`)
