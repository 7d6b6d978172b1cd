package dev.belfry.engine.alerting.alert;

/**
 * An alert as one message speaks of it.
 *
 * @param ended whether it is over for the recipient; the words then say why
 */
record Mention(Alert alert, String words, boolean ended) {
    static Mention of(Alert alert) {
        return new Mention(alert, alert.last().evidence().message(), false);
    }

    static Mention ended(Alert alert, String reason) {
        return new Mention(alert, reason, true);
    }
}
