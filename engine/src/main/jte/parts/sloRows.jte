@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.engine.interfaces.web.page.figures.SloPage
@import java.util.List
@param String heading
@param List<String> days
@param List<SloPage.Row> rows
<div class="scroll" tabindex="0">
    <table class="slo">
        <thead>
        <tr>
            <th>${heading}</th>
            <th class="number">Fresh</th>
            <th><span class="ends"><span>${days.get(0)}</span><span>Today</span></span></th>
            <th class="number">Days missed</th>
            <th class="number">Late runs</th>
        </tr>
        </thead>
        <tbody>
        @for(SloPage.Row row : rows)
            <tr>
                <th scope="row"><a href="${row.link()}">${row.label()}</a></th>
                <td class="number">${row.sum().sampled() == 0 ? "no data" : Show.percent(row.sum().share())}</td>
                <td>
                    <div class="days" role="img" tabindex="0" data-cells="${row.label()}" aria-label="${row.missedIn(days)}">
                        @for(int day = 0; day < days.size(); day++)
                            <i class="${row.cells().get(day).look()}" title="${days.get(day)}: ${row.cells().get(day).words()}"></i>
                        @endfor
                    </div>
                </td>
                <td class="number${row.daysMissed() > 0 ? " bad" : ""}" data-name="Days missed">${row.daysMissed()}</td>
                <td class="number" data-name="Late runs">${Show.number(row.sum().lateRuns())}</td>
            </tr>
        @endfor
        </tbody>
    </table>
</div>
