@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Paged
@import dev.belfry.engine.interfaces.web.page.figures.ReviewPage
@import dev.belfry.engine.querying.report.Review
@param Frame frame
@param ReviewPage model
!{var review = model.review(); var total = review.total(); var monitors = Paged.of(review.monitors(), frame, Paged.ROWS);}
@template.parts.layout(frame, "Review", "review", body = @`
    <div class="heading">
        <div>
            <h1>Review</h1>
            <p>Who was paged, by what, and whether it was worth it. Times are medians.</p>
        </div>
        @template.parts.spans(frame, ReviewPage.SPANS, model.span())
    </div>
    @if(review.monitors().isEmpty())
        <section class="card">@template.parts.empty("ok", "Nothing fired", text = @`Pages are counted here by team, monitor and night.`)</section>
    @else
        <div class="tiles">
            <div class="tile"><span>Pages</span><b>${total.pages()}</b></div>
            <div class="tile"><span>At night</span><b>${total.nightPages()}</b></div>
            <div class="tile"><span>To acknowledge</span><b>${Review.Figures.span(total.secondsToAcknowledge())}</b></div>
            <div class="tile"><span>To resolve</span><b>${Review.Figures.span(total.secondsToResolve())}</b></div>
            <div class="tile"><span>False alarms</span><b>${total.falseAlarms()}</b></div>
        </div>
        @if(!review.teams().isEmpty())
            <section class="card">
                <header><h2>Teams</h2></header>
                @template.parts.reviewGroups(frame, "Team", review.teams(), null)
            </section>
        @endif
        <section class="card">
            <header><h2>Monitors</h2></header>
            @template.parts.reviewGroups(frame, "Monitor", monitors.items(), model.inForce())
            @template.parts.pager(frame, monitors)
        </section>
        <div id="tuning" data-keep aria-live="polite"></div>
        @if(!review.nights().isEmpty())
            <section class="card">
                <header><h2>Nights, from ${Review.NIGHT_BEGINS.toString()} to ${Review.NIGHT_ENDS.toString()}</h2></header>
                <div class="scroll" tabindex="0">
                    <table class="stacked">
                        <thead><tr><th>Evening</th><th class="number">Pages</th><th>Noisiest monitor</th></tr></thead>
                        <tbody>
                        @for(Review.Night night : review.nights())
                            <tr><th scope="row">${night.evening().toString()}</th><td class="number" data-name="Pages">${night.pages()}</td><td data-name="Noisiest monitor">${night.noisiest()}</td></tr>
                        @endfor
                        </tbody>
                    </table>
                </div>
            </section>
        @endif
    @endif
`)
