@import dev.belfry.engine.interfaces.web.page.ChartData
@param ChartData chart
@if(chart.lines().isEmpty())
    @template.parts.empty("pulse", "No values in this span", text = @`Values appear here as the monitor is evaluated.`)
@else
    <figure class="chart" data-chart="${chart.json()}" aria-label="Values over time"></figure>
@endif
