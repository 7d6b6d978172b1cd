@import dev.belfry.engine.interfaces.web.page.Show
@param double share
@param boolean high
<svg class="meter${high ? " high" : ""}" aria-hidden="true"><rect width="100%" height="100%" rx="3"></rect><rect width="${Show.length(share)}" height="100%" rx="3"></rect></svg>
