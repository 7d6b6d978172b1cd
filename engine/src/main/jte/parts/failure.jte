@import dev.belfry.engine.interfaces.web.page.FailurePage
@import dev.belfry.engine.interfaces.web.page.Show
@param FailurePage model
<p class="notice bad" role="alert">${Show.sentence(model.message())}</p>
