@import dev.belfry.engine.interfaces.web.page.Definition
@param Definition definition
@if(definition != null && !definition.mistakes().isEmpty())
    <p class="notice bad">Its rule file has a mistake, so an older version is in force: <code>${definition.mistakes().get(0)}</code></p>
@endif
