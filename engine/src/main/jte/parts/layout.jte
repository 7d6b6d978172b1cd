@import dev.belfry.engine.interfaces.web.page.Frame
@import gg.jte.Content
@param Frame frame
@param String title
@param String section
@param Content body
@param boolean live = true
@template.parts.document(frame, title, body = @`
    <a class="skip" href="${frame.here()}#main">Skip to the content</a>
    <div class="shell">
        <header class="side">
            <a class="brand" href="./"><img src="assets/logo.svg" alt="" width="26" height="26">Belfry</a>
            <nav aria-label="Pages">
                @template.parts.nav(section, "./", "bell", "Alerts")
                @template.parts.nav(section, "monitors", "pulse", "Monitors")
                @template.parts.nav(section, "coverage", "grid", "Coverage")
                @template.parts.nav(section, "slo", "target", "SLO")
                @template.parts.nav(section, "volume", "bars", "Volume")
                @template.parts.nav(section, "cost", "coin", "Cost")
                @template.parts.nav(section, "silences", "muted", "Silences")
                @template.parts.nav(section, "deliveries", "send", "Deliveries")
                @template.parts.nav(section, "audit", "book", "Audit")
                @template.parts.nav(section, "review", "flag", "Review")
                @template.parts.nav(section, "try", "flask", "Try a rule")
            </nav>
            @if(!frame.viewer().proof().isEmpty())
                <form class="account" method="post" action="logout">
                    @template.parts.proof(frame)
                    <span>${frame.viewer().mayAct() || frame.viewer().isInNoTeam() ? frame.viewer().name() : "Read only"} @if(!frame.viewer().teams().isEmpty())<small>${frame.viewer().teams()}</small>@endif<small>Times in ${frame.zoneName()}</small></span>
                    <button class="quiet">Log out</button>
                </form>
            @endif
        </header>
        <main id="main" tabindex="-1">
            <div class="floating">
                <p id="readout" class="notice" role="status" hidden></p>
                <p id="stale" class="notice bad" role="alert" hidden></p>
            </div>
            @if(frame.viewer().isInNoTeam())
                <p class="notice bad" role="alert">You are in no team, so nothing is shown to you. Ask Belfry's operator to add one of your groups to a team.</p>
            @endif
            <div id="${live ? "live" : null}">${body}</div>
        </main>
    </div>
`)
