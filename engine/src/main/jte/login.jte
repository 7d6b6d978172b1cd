@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Login
@import dev.belfry.engine.support.Words
@param Frame frame
@param Login model
@template.parts.document(frame, "Log in", body = @`
    <main class="gate">
        <form id="login" class="card" method="post" action="login">
            <img src="assets/logo.svg" alt="" width="44" height="44">
            <h1>Log in to Belfry</h1>
            @template.parts.proof(frame)
            <input type="hidden" name="next" value="${model.next()}">
            <input type="hidden" name="ticket">
            <p id="by-link" hidden>This link logs you in on this browser.</p>
            <fieldset id="by-token">
                @if(model.hasProvider())
                    <a id="sign-in" class="button primary" href="sign-in?next=${Words.inUrl(model.next())}">Sign in with your account</a>
                    <p>Or enter a token.</p>
                @else
                    <p>Run <code>belfry console</code> for a link that logs you in, or enter a token.</p>
                @endif
                @if(model.error() != null)
                    <p class="notice bad" role="alert">${model.error()}</p>
                @endif
                <label>Token <input type="password" name="token" required autofocus="${!model.hasProvider()}" autocomplete="current-password"></label>
                <label>Your name, for the timeline <input name="name" maxlength="100" autocomplete="username"></label>
            </fieldset>
            <button class="${model.hasProvider() ? null : "primary"}">Log in</button>
        </form>
    </main>
`)
