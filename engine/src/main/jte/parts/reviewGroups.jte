@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.engine.querying.report.Review
@import java.util.List
@import java.util.Map
@import java.util.Set
@param Frame frame
@param String heading
@param List<Review.Group> groups
@param Set<String> monitors
<div class="scroll" tabindex="0">
    <table class="stacked">
        <thead>
        <tr>
            <th>${heading}</th>
            @for(String column : Review.COLUMNS)<th class="number">${Show.sentence(column)}</th>@endfor
            @if(monitors != null)<td></td>@endif
        </tr>
        </thead>
        <tbody>
        @for(Review.Group group : groups)
            !{var cells = group.figures().cells(); var inForce = monitors != null && monitors.contains(group.name());}
            <tr>
                <th scope="row">@if(inForce)<a class="name" href="${Links.monitor(group.name())}">${group.name()}</a>@else${group.name()}@endif</th>
                @for(int i = 0; i < cells.size(); i++)
                    <td class="number" data-name="${Show.sentence(Review.COLUMNS.get(i))}">${cells.get(i)}</td>
                @endfor
                @if(monitors != null)
                    <td class="last">
                        @if(inForce)
                            @template.parts.form(frame, "tune", Map.of("monitor", group.name()), target = "#tuning", body = @`<button title="Backtests other settings, which may wake a warehouse">Tune</button>`)
                        @endif
                    </td>
                @endif
            </tr>
        @endfor
        </tbody>
    </table>
</div>
