@import dev.belfry.engine.alerting.alert.Silence
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.rules.model.Key
@import java.util.List
@param Frame frame
@param List<Silence> silences
<ul id="silences" class="alerts">
    @for(Silence silence : silences)
        !{var selector = silence.selector(); boolean active = silence.isActive(frame.now());}
        <li>
            @template.parts.badge("muted", active ? "muted" : "pending", active ? "Silenced" : "To come")
            <div class="about">
                <div class="chips">
                    <span class="name">${selector.monitor().equals("*") ? "Every monitor" : selector.monitor()}</span>
                    @if(selector.source() != null)
                        @template.parts.key(Key.of("source", selector.source()))
                    @endif
                    @template.parts.key(selector.key())
                    @template.parts.key(Key.of(selector.labels()))
                </div>
                <p>${silence.reason()}</p>
                <small>By ${silence.author()}, from ${frame.clock(silence.from())}. Ends @template.parts.when(frame, silence.until())</small>
            </div>
            <div class="age">@template.parts.button(frame, "end-silence", "id", silence.id(), "End now")</div>
        </li>
    @endfor
</ul>
