@import dev.belfry.engine.alerting.daemon.view.AlertView
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.interfaces.web.page.Show
@import java.util.List
@param Frame frame
@param List<AlertView> alerts
<ul class="alerts">
    @for(AlertView alert : alerts)
        <li>
            @template.parts.state(alert)
            <div class="about">
                <div class="chips">
                    <a class="name" href="${Links.alert(alert.monitor(), alert.id())}">${alert.monitor()}</a>
                    @template.parts.key(alert.key())
                </div>
                <p>${alert.message()}</p>
                @if(!alert.undelivered().isEmpty())
                    @template.parts.badge("critical", "send", alert.told().isEmpty() ? "Nobody has been told" : "Not everyone has been told")
                @endif
                @if(alert.muted() != null)
                    <small>${Show.sentence(alert.muted())}</small>
                @elseif(alert.acknowledgedBy() != null)
                    <small>Acknowledged by ${alert.acknowledgedBy()}</small>
                @endif
            </div>
            <div class="age">
                <time datetime="${alert.since().toString()}" title="Since ${frame.exact(alert.since())}">${frame.since(alert.since())}</time>
                <small>${alert.owner() == null ? alert.source() : alert.owner()}</small>
            </div>
        </li>
    @endfor
</ul>
