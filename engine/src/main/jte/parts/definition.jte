@import dev.belfry.rules.model.Key
@import dev.belfry.engine.querying.estimate.SourcePlan
@import dev.belfry.engine.interfaces.web.page.Definition
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Links
@import dev.belfry.engine.interfaces.web.page.Show
@param Frame frame
@param Definition definition
!{var monitor = definition.monitor();}
<section class="card">
    <header>
        <h2>Rule</h2>
        <a href="${Links.about("try", monitor.name())}">Try a change</a>
    </header>
    <dl class="facts">
        <dt>Criterion</dt><dd>${monitor.what().label()}</dd>
        <dt>Runs</dt><dd>${SourcePlan.spelled(monitor.schedule())}, next @template.parts.when(frame, monitor.schedule().next(frame.now()))</dd>
        <dt>Tells</dt><dd>${String.join(", ", definition.recipients())}</dd>
        @if(monitor.origin().team() != null)
            <dt>Team</dt><dd>${monitor.origin().team()}</dd>
        @endif
        @if(!definition.alike())
            <dt>Owner, labels</dt><dd>They differ by instance.</dd>
        @else
            @if(monitor.wording().owner() != null)
                <dt>Owner</dt><dd>${monitor.wording().owner()}</dd>
            @endif
            @if(!monitor.wording().labels().isEmpty())
                <dt>Labels</dt><dd class="chips">@template.parts.key(Key.of(monitor.wording().labels()))</dd>
            @endif
        @endif
        <dt>File</dt><dd>${monitor.origin().place()}</dd>
    </dl>
    <details open>
        <summary>YAML</summary>
        <pre tabindex="0">${monitor.origin().yaml()}</pre>
    </details>
    @if(!definition.sql().isEmpty())
        <details>
            <summary>SQL</summary>
            <pre tabindex="0">${String.join(";\n\n", definition.sql())}</pre>
            <p class="hint">What it sends to ${monitor.source()} when it runs alone. Monitors on one table may share a statement.</p>
        </details>
    @endif
</section>
