@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.rules.model.Key
@param Key key
@for(var part : key.asMap().entrySet())
    <a class="chip" href="${Links.search(part.getKey() + "=" + Show.orNull(part.getValue()))}"><i>${part.getKey()}</i> <bdi>${Show.value(part.getValue())}</bdi></a>
@endfor
