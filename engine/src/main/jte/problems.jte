@import dev.belfry.rules.model.Problem
@import dev.belfry.rules.read.Loaded
@param Loaded model
<ul class="problems">
    @for(Problem problem : model.problems().stream().limit(50).toList())
        <li class="${problem.isError() ? "error" : "caution"}" data-line="${problem.line()}" data-column="${problem.column()}">
            @template.parts.icon(problem.isError() ? "critical" : "warning")
            <button type="button" class="quiet">${problem.isError() ? "Line" : "Warning, line"} ${problem.line()}</button>
            <span>${problem.cause()}</span>
        </li>
    @else
        <li class="fine">@template.parts.icon("ok")No mistakes</li>
    @endfor
</ul>
