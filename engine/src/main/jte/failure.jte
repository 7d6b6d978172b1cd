@import dev.belfry.engine.interfaces.web.page.FailurePage
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Show
@param Frame frame
@param FailurePage model
@template.parts.layout(frame, model.title(), "", live = false, body = @`
    <section class="card">
        <div class="empty" role="alert">
            @template.parts.icon("warning")
            <h1>${model.title()}</h1>
            <p>${Show.sentence(model.message())}</p>
            <p><button data-back>Go back</button> <a class="button" href="./">See all alerts</a></p>
        </div>
    </section>
`)
