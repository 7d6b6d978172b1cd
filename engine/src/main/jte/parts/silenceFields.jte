@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
<label>For <input name="for" value="2h" required size="6" list="lengths"></label>
<datalist id="lengths">
    <option value="30m"></option>
    <option value="2h"></option>
    <option value="1d"></option>
    <option value="1w"></option>
</datalist>
<label class="grow">Reason <input name="reason" required maxlength="1000" placeholder="Why it can wait"></label>
@template.parts.author(frame)
<button class="primary">Silence</button>
