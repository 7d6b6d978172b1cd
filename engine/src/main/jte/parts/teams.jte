@import dev.belfry.engine.alerting.daemon.view.TeamView
@import dev.belfry.engine.interfaces.web.page.figures.CostPage
@import dev.belfry.engine.interfaces.web.page.Show
@import dev.belfry.engine.support.Words
@import java.util.List
@param List<TeamView> teams
<section id="teams" class="card">
    <header>
        <div>
            <h2>Statement time by team</h2>
            <small>As Belfry measured it. A merged statement is divided equally among its monitors.</small>
        </div>
    </header>
    <div class="scroll" tabindex="0">
        <table class="stacked">
            <thead><tr><th>Team</th><th class="number">Monitors</th><th class="number">Yesterday</th><th class="number">Today</th><th>Budget</th><th>Costliest today</th></tr></thead>
            <tbody>
            @for(TeamView team : teams)
                <tr>
                    <th scope="row"><a href="monitors?q=${Words.inUrl("team=" + team.name())}">${team.name()}</a></th>
                    <td data-name="Monitors" class="number">${Show.number(team.monitors())}</td>
                    <td data-name="Yesterday" class="number">${CostPage.time(team.yesterday())}</td>
                    <td data-name="Today" class="number">${CostPage.time(team.today())}</td>
                    <td data-name="Budget">
                        @if(team.budget() == null)
                            <small>None</small>
                        @else
                            ${Math.round(100 * team.today() / team.budget())}% of ${CostPage.time(team.budget())}
                            @template.parts.meter(Math.min(1, team.today() / team.budget()), team.today() > team.budget())
                        @endif
                    </td>
                    <td data-name="Costliest today" class="text">
                        <div class="chips">
                            @for(TeamView.Cost cost : team.costliest())
                                <span class="chip"><i>${cost.name()}</i> ${CostPage.time(cost.seconds())}</span>
                            @endfor
                        </div>
                    </td>
                </tr>
            @endfor
            </tbody>
        </table>
    </div>
</section>
