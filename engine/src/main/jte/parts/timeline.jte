@import dev.belfry.notifiers.text.Text
@import dev.belfry.engine.alerting.daemon.view.Why
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.interfaces.web.page.Show
@import java.util.List
@param Frame frame
@param List<Why.Moment> moments
@param String monitor = null
<section id="timeline" class="card">
    <header><h2>Timeline</h2></header>
    @if(moments.isEmpty())
        @template.parts.empty("pending", "Nothing has happened", text = @`Each breach, mute and notification is listed here, with its reason.`)
    @else
        <ol class="timeline">
            @for(int place = moments.size() - 1; place >= 0; place--)
                !{var moment = moments.get(place);}
                <li class="${Text.lowerCase(moment.kind())}">
                    <div>
                        <b>${Show.sentence(Text.lowerCase(moment.kind()))}</b>
                        @if(monitor != null && moment.alert() != null)
                            <a class="chip" href="${Links.alert(monitor, moment.alert())}">${Show.label(moment.key(), moment.source(), false)}</a>
                        @endif
                        <time datetime="${moment.at().toString()}" title="${frame.relative(moment.at())}">${frame.clock(moment.at())}</time>
                    </div>
                    <p>${moment.text()}</p>
                </li>
            @endfor
        </ol>
    @endif
</section>
