package dev.belfry.engine.interfaces.web.login;

/** The identity provider did not vouch for someone. The message is for that person. */
public final class ProviderException extends RuntimeException {
    private final boolean refused;

    private ProviderException(String message, boolean refused) {
        super(message);
        this.refused = refused;
    }

    static ProviderException refused(String cause) {
        return new ProviderException("the sign-in was refused: " + cause, true);
    }

    static ProviderException unavailable(String cause) {
        return new ProviderException(
                "the identity provider cannot be asked just now (" + cause + "); try again, or use a token", false);
    }

    /** False if the provider gave no answer, so that trying again may help. */
    public boolean isRefused() {
        return refused;
    }
}
