@import dev.belfry.engine.interfaces.web.page.FailurePage
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Show
@param Frame frame
@param FailurePage model
<p class="notice bad" role="alert">${Show.sentence(model.message())}</p>
