package dev.belfry.notifiers.email;

import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.SendResult.Delivered;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.SendResult.RetryLater;
import dev.belfry.notifiers.chart.Chart;
import dev.belfry.notifiers.chart.Charts;
import dev.belfry.notifiers.http.CallDeadline;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.notifiers.text.Text;
import jakarta.mail.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.io.UnsupportedEncodingException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread of mail for each incident. A recipient whom the server refuses holds up nobody else. */
public final class EmailNotifier implements Notifier {
    private final EmailSettings settings;
    private final @Nullable OAuthTokens tokens;
    private final Charts charts;
    private final Duration timeout;

    public EmailNotifier(EmailSettings settings, Charts charts, InstantSource clock, Duration timeout) {
        EmailSettings.OAuth oauth = settings.oauth();
        this.settings = settings;
        this.tokens = oauth == null ? null : new OAuthTokens(oauth, clock);
        this.charts = charts;
        this.timeout = timeout;
    }

    @Override
    public SendResult send(Notification notification, @Nullable String address, @Nullable String receipt) {
        if (notification.event() == Event.ACKNOWLEDGE) {
            return new Delivered(receipt);
        }
        try {
            var to = new ArrayList<InternetAddress>();
            for (String recipient : address == null ? settings.to() : List.of(address)) {
                to.add(mailbox(recipient));
            }
            if (to.isEmpty()) {
                return new Rejected("the mail has no recipient: set `to`, or choose an address in `who`");
            }
            boolean pages = notification.event() == Event.TRIGGER || notification.event() == Event.REMINDER;
            Chart chart = pages ? charts.of(notification).orElse(null) : null;
            return send(
                    new Mail(notification, chart, mailbox(settings.from()), to, MailThread.of(notification, receipt)));
        } catch (CallFailed e) {
            return e.result();
        } catch (AddressException e) {
            return new Rejected("\"" + Text.line(String.valueOf(e.getRef()), 100) + "\" is not one mail address");
        }
    }

    private SendResult send(Mail mail) throws CallFailed {
        MailThread thread = mail.thread();
        Address[] waiting = mail.to().stream()
                .filter(recipient -> !thread.served().contains(recipient.getAddress()))
                .toArray(Address[]::new);
        if (waiting.length == 0) {
            return new Delivered(thread.receipt());
        }
        boolean heldToken = tokens != null && tokens.holdsOne();
        String password = tokens == null ? settings.password() : tokens.get(CallDeadline.after(timeout.dividedBy(3)));
        var smtp = new Smtp(settings, password, mail.domain(), timeout);
        try (smtp) {
            smtp.send(mail, waiting);
            return new Delivered(thread.receipt());
        } catch (MessagingException e) {
            String cause = smtp.describe(e);
            if (tokens != null && e instanceof AuthenticationFailedException) {
                tokens.discard();
                if (heldToken) {
                    return new RetryLater(cause);
                }
            }
            Address[] sent = e instanceof SendFailedException partial ? partial.getValidSentAddresses() : null;
            if (sent != null && sent.length > 0) {
                // Even if the rest are refused for good, the next attempt says so: only this result keeps a receipt.
                return new RetryLater(cause, null, thread.alsoServed(sent).receipt());
            }
            return Smtp.isPermanent(e) ? new Rejected(cause) : new RetryLater(cause);
        }
    }

    private static InternetAddress mailbox(String text) throws AddressException {
        var parsed = new InternetAddress(text, true);
        if (parsed.isGroup()
                || text.chars().anyMatch(Character::isISOControl)
                || !parsed.getAddress().matches("[!-~]+")) {
            throw new AddressException("not one address", text);
        }
        try {
            // Parsing leaves a name such as "Équipe" unencoded.
            return new InternetAddress(parsed.getAddress(), parsed.getPersonal(), "UTF-8");
        } catch (UnsupportedEncodingException e) {
            throw new IllegalStateException("every JDK has UTF-8", e);
        }
    }
}
