package dev.belfry.notifiers.email;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notification.Level;
import dev.belfry.notifiers.Notification.Table;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.NotifierContract;
import dev.belfry.notifiers.Samples;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.chart.Charts;
import dev.belfry.notifiers.email.EmailSettings.Tls;
import jakarta.mail.Multipart;
import jakarta.mail.Part;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmailNotifierTest extends NotifierContract {
    private static GreenMail server;

    @BeforeAll
    static void start() {
        var setup = new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTP).dynamicPort();
        setup.setServerStartupTimeout(PATIENT.toMillis());
        server = new GreenMail(setup);
        server.start();
        server.setUser("belfry@example.com", "belfry", SECRET);
    }

    @AfterAll
    static void stop() {
        server.stop();
    }

    @BeforeEach
    void emptyMailboxes() throws Exception {
        server.purgeEmailFromAllMailboxes();
    }

    @Override
    protected Notifier notifier(int port, Duration timeout) {
        return notifier(port, Tls.NONE, SECRET, timeout);
    }

    @Test
    void aPageShowsItsChartInline() throws Exception {
        var settings = new EmailSettings(
                "127.0.0.1", port(), Tls.NONE, null, null, null, "b@example.com", List.of("a@example.com"));
        var notifier =
                new EmailNotifier(settings, page -> Optional.of(Samples.chart()), InstantSource.system(), PATIENT);
        receiptOf(notifier.send(Samples.of(Event.TRIGGER), null, null));

        var related = (MimeMultipart) ((MimeMultipart) server.getReceivedMessages()[0].getContent())
                .getBodyPart(1)
                .getContent();
        var picture = (MimeBodyPart) related.getBodyPart(1);
        assertThat(related.getContentType()).startsWith("multipart/related");
        assertThat((String) related.getBodyPart(0).getContent())
                .contains("src=\"cid:" + picture.getContentID().replaceAll("[<>]", ""), "Times are in UTC");
        assertThat(picture.getInputStream()).hasBinaryContent(Samples.chart().png());
    }

    private static Notifier notifier(int port, Tls tls, String password, Duration timeout) {
        return new EmailNotifier(
                new EmailSettings(
                        "127.0.0.1",
                        port,
                        tls,
                        "belfry",
                        password,
                        null,
                        "Équipe data <belfry@example.com>",
                        List.of("team@example.com")),
                Charts.NONE,
                InstantSource.system(),
                timeout);
    }

    @Override
    protected int port() {
        return server.getSmtp().getPort();
    }

    @Override
    protected List<String> received() throws Exception {
        var texts = new ArrayList<String>();
        for (MimeMessage mail : server.getReceivedMessages()) {
            texts.add(content(mail, "text/plain"));
        }
        return texts;
    }

    @Test
    void anIncidentIsOneThreadWithoutItsAcknowledgement() throws Exception {
        deliver(
                Samples.of(Event.TRIGGER, Level.WARNING),
                Samples.of(Event.ACKNOWLEDGE),
                Samples.of(Event.TRIGGER),
                Samples.of(Event.RESOLVE));

        MimeMessage[] mails = server.getReceivedMessages();
        assertThat(mails).extracting(MimeMessage::getMessageID).hasSize(3).doesNotHaveDuplicates();
        assertThat(mails[0].getSubject()).isEqualTo("[Belfry] " + Samples.SUMMARY);
        assertThat(mails[0].getHeader("In-Reply-To")).isNull();
        assertThat(mails[0].getHeader("From", null)).startsWith("=?UTF-8?");
        for (MimeMessage reply : List.of(mails[1], mails[2])) {
            assertThat(reply.getSubject()).isEqualTo("Re: " + mails[0].getSubject());
            assertThat(reply.getHeader("In-Reply-To")).containsExactly(mails[0].getMessageID());
            assertThat(reply.getHeader("References")).containsExactly(mails[0].getMessageID());
        }
        assertThat(received().get(2)).startsWith("Resolved: ");
    }

    @Test
    void aRepeatedMailKeepsItsMessageId() throws Exception {
        deliver(Samples.of(Event.TRIGGER));
        deliver(Samples.of(Event.TRIGGER));

        assertThat(server.getReceivedMessages()[1].getMessageID())
                .isEqualTo(server.getReceivedMessages()[0].getMessageID());
    }

    @Test
    void usersTextAddsNoHeaderAndNoMarkup() throws Exception {
        deliver(Samples.filledWith("=?UTF-8?Q?=0D=0A?= " + Samples.HOSTILE, 2));

        MimeMessage mail = server.getReceivedMessages()[0];
        assertThat(mail.getHeader("Bcc")).isNull();
        assertThat(mail.getSubject()).contains("👩‍👩‍👧").doesNotContain("\n");
        assertThat(content(mail, "text/html"))
                .contains("&lt;script&gt;")
                .doesNotContain("<script", "<b>", "href=\"javascript");
    }

    @Test
    void theAuthorsAddressReplacesTheDefault() throws Exception {
        receiptOf(notifier(port(), PATIENT).send(Samples.of(Event.TRIGGER), "ana@example.com", null));

        assertThat(server.getReceivedMessages()).hasSize(1);
        assertThat(server.getReceivedMessages()[0].getHeader("To")).containsExactly("ana@example.com");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ana",
                "eve@example.org, ana@example.com",
                "g:eve@example.org;",
                "\"a\r\n RCPT\"@example.com",
                "ana@example.com\r\nBcc: eve@example.org"
            })
    void anythingButOneAddressIsRefused(String address) {
        assertFails(
                notifier(port(), PATIENT).send(Samples.of(Event.TRIGGER), address, null),
                Rejected.class,
                "not one mail address");
        assertThat(server.getReceivedMessages()).isEmpty();
    }

    @Test
    void aReportShowsItsFirstRowsAndAttachesThemAll() throws Exception {
        deliver(Samples.report(
                new Table("../Loads by day", List.of("name", "n"), Collections.nCopies(60, List.of("=é", "-1")))));

        MimeMessage mail = server.getReceivedMessages()[0];
        Part csv = parts(mail, "text/csv").get(0);
        assertThat(content(mail, "text/html")).contains("first 50 of 60 rows");
        assertThat(csv.getFileName()).isEqualTo("loads-by-day.csv");
        assertThat(new String(csv.getInputStream().readAllBytes(), UTF_8))
                .isEqualTo("\uFEFFname,n\r\n" + "'=é,-1\r\n".repeat(60));
    }

    @Test
    void aReportTooLargeToMailIsCutAndSaysSo() throws Exception {
        deliver(Samples.report(
                new Table("Big", List.of("text"), Collections.nCopies(2, List.of("x".repeat(8_000_000))))));

        assertThat(received().get(0)).contains("big.csv holds the first 0 of 2 rows");
    }

    @Test
    void aWrongPasswordIsFinal() {
        SendResult result =
                notifier(port(), Tls.NONE, SECRET + "x", PATIENT).send(Samples.of(Event.TRIGGER), null, null);

        assertFails(result, Rejected.class, "refused the login");
    }

    @Test
    void nothingIsSentInClearTextWhenStartTlsIsNotOffered() {
        SendResult result = notifier(port(), Tls.STARTTLS, SECRET, PATIENT).send(Samples.of(Event.TRIGGER), null, null);

        assertFails(result, Rejected.class, "STARTTLS");
        assertThat(server.getReceivedMessages()).isEmpty();
    }

    private static String content(Part mail, String type) throws Exception {
        return (String) parts(mail, type).get(0).getContent();
    }

    private static List<Part> parts(Part part, String type) throws Exception {
        if (!part.isMimeType("multipart/*")) {
            return part.isMimeType(type) ? List.of(part) : List.of();
        }
        var found = new ArrayList<Part>();
        var children = (Multipart) part.getContent();
        for (int i = 0; i < children.getCount(); i++) {
            found.addAll(parts(children.getBodyPart(i), type));
        }
        return found;
    }
}
