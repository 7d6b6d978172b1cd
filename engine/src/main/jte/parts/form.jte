@import dev.belfry.engine.interfaces.web.page.Frame
@import gg.jte.Content
@import java.util.Map
@import java.util.TreeMap
@param Frame frame
@param String action
@param Map<String, String> hidden
@param Content body
@param String id = null
@param String look = "fields"
@param String back = null
@param String target = null
<%-- Every form that needs the right to act. It leads to the page `back`, or puts its answer into the element `target`. --%>
@if(frame.viewer().mayAct())
    <form id="${id}" class="${look}" method="post" action="${action}" hx-post="${action}" hx-target="${target}" hx-swap="${target == null ? null : "innerHTML show:top"}">
        @template.parts.proof(frame)
        <input type="hidden" name="back" value="${back == null ? frame.here() : back}">
        @if(!frame.viewer().name().isEmpty())
            <input type="hidden" name="author" value="${frame.viewer().name()}">
        @endif
        @for(var field : new TreeMap<>(hidden).entrySet())
            <input type="hidden" name="${field.getKey()}" value="${field.getValue()}">
        @endfor
        ${body}
    </form>
@endif
