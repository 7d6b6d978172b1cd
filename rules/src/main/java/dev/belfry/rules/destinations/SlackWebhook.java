package dev.belfry.rules.destinations;

import dev.belfry.rules.environment.Secret;

public record SlackWebhook(Secret url) implements Settings {

    @Override
    public String target() {
        return url.reveal();
    }
}
