package dev.belfry.notifiers.email;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param to who is written to when the author chose no address */
public record EmailSettings(
        String host,
        int port,
        Tls tls,
        @Nullable String user,
        @Nullable String password,
        @Nullable OAuth oauth,
        String from,
        List<String> to) {

    public enum Tls {
        STARTTLS,
        IMPLICIT,
        NONE
    }

    /** @param refreshToken null for the client credentials grant */
    public record OAuth(
            String tokenUrl,
            String clientId,
            String clientSecret,
            @Nullable String scope,
            @Nullable String refreshToken) {
        @Override
        public String toString() {
            return "***";
        }
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
