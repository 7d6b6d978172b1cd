@import dev.belfry.engine.support.Words
@import dev.belfry.engine.interfaces.web.page.ChartData
@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param ChartData chart
@param int keys = 1
<section class="card">
    <header>
        <h2>Value over time @if(keys > chart.lines().size() && !chart.lines().isEmpty())<small>${chart.lines().size()} of ${Words.count(keys, "key")}</small>@endif</h2>
        @template.parts.spans(frame, Frame.SPANS, chart.span())
    </header>
    @template.parts.chart(chart)
</section>
