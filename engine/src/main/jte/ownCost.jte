@import dev.belfry.engine.support.Words
@import dev.belfry.engine.querying.estimate.Estimate
@import dev.belfry.engine.querying.estimate.SourcePlan
@import dev.belfry.engine.interfaces.web.page.Show
@param Estimate model
!{boolean anyWarehouse = model.plans().stream().anyMatch(plan -> plan.warehouse() != null);}
<div id="own-cost" class="scroll" tabindex="0">
    <table class="stacked">
        <thead><tr><th>Source</th><th class="number">Statements a day</th>@if(anyWarehouse)<th class="number">Awake a day</th><th class="number">Credits a day</th><th>To spend less</th>@endif</tr></thead>
        <tbody>
        @for(SourcePlan plan : model.plans())
            <tr>
                <th scope="row">${plan.source()}</th>
                <td data-name="Statements a day" class="number">${Show.number(plan.statementsPerDay().doubleValue())}</td>
                @if(plan.warehouse() != null)
                    !{var advice = plan.warehouse().advice();}
                    <td data-name="Awake a day" class="number">${Show.number(plan.warehouse().perDay().hours().doubleValue())} h</td>
                    <td data-name="Credits a day" class="number">${Show.number(plan.warehouse().perDay().credits().doubleValue())}</td>
                    <td class="text">
                        @if(advice != null)
                            <code>every: ${advice.every()}</code> for ${advice.monitors().size() > 3 ? Words.count(advice.monitors().size(), "monitor") : String.join(", ", advice.monitors())}
                            makes it ${Show.number(advice.perDay().credits().doubleValue())} credits
                        @endif
                    </td>
                @elseif(anyWarehouse)
                    <td class="number" colspan="2"><small>Not Snowflake, so no credits</small></td>
                    <td></td>
                @endif
            </tr>
        @else
            <tr><td colspan="5"><small>No monitor is in force, so Belfry sends nothing.</small></td></tr>
        @endfor
        </tbody>
    </table>
    @if(anyWarehouse)<p class="hint">Credits are for an X-Small Snowflake warehouse that suspends after a minute and has no other work.</p>@endif
</div>
