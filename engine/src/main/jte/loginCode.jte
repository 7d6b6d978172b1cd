@import dev.belfry.engine.interfaces.web.page.Frame
@param Frame frame
@param String model
@template.parts.document(frame, "Your code", body = @`
    <main class="gate">
        <div class="card">
            <img src="assets/logo.svg" alt="" width="44" height="44">
            <h1>Your code</h1>
            <p>Paste it where <code>belfry login</code> is waiting, within 10 minutes.</p>
            <input id="code" aria-label="The code" readonly value="${model}">
            <p>It lets that command line act as you. If someone else asked you for it, close this page.</p>
        </div>
    </main>
`)
