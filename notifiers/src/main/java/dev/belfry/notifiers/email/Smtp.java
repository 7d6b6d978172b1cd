package dev.belfry.notifiers.email;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.notifiers.email.EmailSettings.Tls;
import dev.belfry.notifiers.text.Redactor;
import dev.belfry.notifiers.text.Text;
import jakarta.mail.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.eclipse.angus.mail.smtp.SMTPSenderFailedException;
import org.jspecify.annotations.Nullable;

/** One conversation with the mail server. */
final class Smtp implements AutoCloseable {
    private final EmailSettings settings;
    private final @Nullable String password;
    private final String domain;
    private final ExpiringSocket socket;

    /** @param password or, with OAuth, the access token */
    Smtp(EmailSettings settings, @Nullable String password, String domain, Duration timeout) {
        this.settings = settings;
        this.password = password;
        this.domain = domain;
        this.socket = new ExpiringSocket(timeout);
    }

    void send(Mail mail, Address[] recipients) throws MessagingException {
        Session session = Session.getInstance(properties());
        var message = mail.toMime(session);
        Transport transport = session.getTransport("smtp");
        transport.connect(settings.host(), settings.port(), settings.user(), password);
        try {
            transport.sendMessage(message, recipients);
        } finally {
            quit(transport);
        }
    }

    private static void quit(Transport transport) {
        try {
            transport.close();
        } catch (MessagingException ignored) {
            // The server has already answered for the mail, so a failure to disconnect must not cause a second one.
        }
    }

    private Properties properties() {
        var properties = new Properties();
        properties.put("mail.smtp.socketFactory", socket);
        properties.put("mail.smtp.socketFactory.fallback", "false");
        properties.put("mail.smtp.ssl.enable", String.valueOf(settings.tls() == Tls.IMPLICIT));
        properties.put("mail.smtp.starttls.required", String.valueOf(settings.tls() == Tls.STARTTLS));
        properties.put("mail.smtp.ssl.checkserveridentity", "true");
        properties.put("mail.smtp.auth", String.valueOf(settings.user() != null));
        if (settings.oauth() != null) {
            properties.put("mail.smtp.auth.mechanisms", "XOAUTH2");
        }
        properties.put("mail.smtp.sendpartial", "true");
        properties.put("mail.smtp.quitwait", "false");
        // Otherwise Angus looks up this machine's name, which can take longer than the deadline.
        properties.put("mail.smtp.localhost", domain);
        properties.put("mail.host", domain);
        return properties;
    }

    String describe(MessagingException failure) {
        String server = "the mail server " + settings;
        if (socket.expired()) {
            return server + " did not answer in time";
        }
        String what = failure instanceof AuthenticationFailedException ? " refused the login: " : " failed: ";
        String refused = causes(failure)
                .flatMap(cause -> cause instanceof SMTPAddressFailedException e
                        ? Stream.of(e.getAddress().getAddress())
                        : Stream.empty())
                .collect(Collectors.joining(", "));
        return server
                + (refused.isEmpty() ? what : " refused " + Text.line(refused, 300) + ": ")
                + redactor().describe(failure);
    }

    /** A server may quote the password as it came: in base64, alone or after the user. */
    private Redactor redactor() {
        if (password == null) {
            return new Redactor(List.of());
        }
        String login = "\0" + settings.user() + "\0" + password;
        String bearer = "user=" + settings.user() + "\1auth=Bearer " + password + "\1\1";
        return new Redactor(
                List.of(password, base64(password), base64(login), base64(settings.user() + login), base64(bearer)));
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    /** Whether the server said no for good, to the login, the mail or every recipient. */
    static boolean isPermanent(MessagingException failure) {
        if (failure instanceof AuthenticationFailedException) {
            // Angus also reports a 4xx reply and a lost connection this way.
            return String.valueOf(failure.getMessage())
                    .matches("(?s)5\\d\\d.*|.*no password.*|No authentication mechanisms.*");
        }
        List<Boolean> refusals = causes(failure).flatMap(Smtp::refusesForGood).toList();
        return refusals.isEmpty()
                ? String.valueOf(failure.getMessage()).startsWith("STARTTLS is required")
                : !refusals.contains(false);
    }

    private static Stream<Boolean> refusesForGood(Throwable cause) {
        if (cause instanceof SMTPAddressFailedException e) {
            // To a recipient, 552 is the old code for "too many recipients".
            return Stream.of(e.getReturnCode() >= 500 && e.getReturnCode() != 552);
        }
        if (cause instanceof SMTPSenderFailedException e) {
            return Stream.of(e.getReturnCode() >= 500);
        }
        return cause instanceof SMTPSendFailedException e ? Stream.of(e.getReturnCode() >= 500) : Stream.empty();
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }

    @Override
    public void close() {
        socket.close();
    }
}
