@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@template.parts.empty("search", "No key matches", text = @`Search for words such as <code>tenant=acme</code>, or <a href="${frame.with("q", "")}">see all keys</a>.`)
