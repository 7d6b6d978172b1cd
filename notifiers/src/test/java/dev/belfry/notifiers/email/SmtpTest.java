package dev.belfry.notifiers.email;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Samples;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.SendResult.Delivered;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.SendResult.RetryLater;
import dev.belfry.notifiers.SocketServer;
import dev.belfry.notifiers.chart.Charts;
import dev.belfry.notifiers.email.EmailSettings.Tls;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SmtpTest {
    private static final String PASSWORD = "password";
    private static SSLContext original;
    private static SSLContext certified;

    private final ScriptedSmtp smtp = new ScriptedSmtp(certified);

    /** The certificate names 127.0.0.1, and not localhost. */
    @BeforeAll
    static void trustACertificateOfOurOwn(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("keys.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        var process = new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD);
        assertThat(process.start().waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        var keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, PASSWORD.toCharArray());
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        certified = SSLContext.getInstance("TLS");
        certified.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        original = SSLContext.getDefault();
        SSLContext.setDefault(certified);
    }

    @AfterAll
    static void restoreTrust() {
        SSLContext.setDefault(original);
    }

    @ParameterizedTest
    @EnumSource(names = {"STARTTLS", "IMPLICIT"})
    void mailTravelsOverTls(Tls tls) throws IOException {
        assertThat(send("127.0.0.1", tls, Event.TRIGGER, null)).isInstanceOf(Delivered.class);
        assertThat(smtp.delivered).containsExactly("<ana@example.com> over TLS", "<bo@example.com> over TLS");
    }

    @ParameterizedTest
    @EnumSource(names = {"STARTTLS", "IMPLICIT"})
    void aCertificateForAnotherHostIsRefused(Tls tls) throws IOException {
        assertThat(((RetryLater) send("localhost", tls, Event.TRIGGER, null)).cause())
                .contains("localhost");
        assertThat(smtp.delivered).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"451 later", "552 too many recipients"})
    void onlyTheRecipientWhoWasPutOffIsTriedAgain(String reply) throws IOException {
        smtp.replies.put("RCPT TO:<bo", reply);
        var first = (RetryLater) send(Event.TRIGGER, null);
        assertThat(send(Event.TRIGGER, first.receipt())).isInstanceOf(RetryLater.class);
        smtp.replies.clear();

        assertThat(send(Event.TRIGGER, first.receipt())).isInstanceOf(Delivered.class);
        assertThat(first.cause()).contains("bo@example.com", reply);
        assertThat(smtp.delivered).containsExactly("<ana@example.com>", "<bo@example.com>");
    }

    @Test
    void anUnknownRecipientIsReportedAndTheOthersGetEachMailOnce() throws IOException {
        smtp.replies.put("RCPT TO:<bo", "550 no such user");
        String receipt = ((RetryLater) send(Event.TRIGGER, null)).receipt();

        assertThat(((Rejected) send(Event.TRIGGER, receipt)).cause()).contains("bo@example.com", "550 no such user");
        send(Event.RESOLVE, receipt);
        assertThat(smtp.delivered).containsExactly("<ana@example.com>", "<ana@example.com>");
    }

    @ParameterizedTest
    @CsvSource({"AUTH, 454", "MAIL, 451", "RCPT, 450", "., 451"})
    void a4xxReplyIsTriedLater(String command, int code) throws IOException {
        smtp.replies.put(command, code + " not now");

        assertThat(((RetryLater) send(Event.TRIGGER, null)).cause()).contains(code + " not now");
    }

    @ParameterizedTest
    @CsvSource({"AUTH, 535", "MAIL, 553", "RCPT, 550", "., 554"})
    void a5xxReplyIsFinal(String command, int code) throws IOException {
        smtp.replies.put(command, code + " never");

        assertThat(((Rejected) send(Event.TRIGGER, null)).cause()).contains(code + " never");
    }

    @Test
    void aMailRefusedAfterOneRecipientWasCountsAsSentToNobody() throws IOException {
        smtp.replies.put("RCPT TO:<bo", "550 no such user");
        smtp.replies.put(".", "451 not now");

        assertThat(((RetryLater) send(Event.TRIGGER, null)).receipt()).isNull();
    }

    @Test
    void anEchoedLoginStaysOutOfTheCause() throws IOException {
        smtp.replies.put("AUTH", "535 ECHO");

        assertThat(((Rejected) send(Event.TRIGGER, null)).cause()).endsWith("535 AUTH PLAIN ***");
    }

    private SendResult send(Event event, String receipt) throws IOException {
        return send("127.0.0.1", Tls.NONE, event, receipt);
    }

    private SendResult send(String host, Tls tls, Event event, String receipt) throws IOException {
        try (var server = new SocketServer(tls == Tls.IMPLICIT ? smtp::implicitTls : smtp::plain)) {
            var settings = new EmailSettings(
                    host,
                    server.port(),
                    tls,
                    "belfry",
                    PASSWORD,
                    null,
                    "belfry@example.com",
                    List.of("ana@example.com", "bo@example.com"));
            return new EmailNotifier(settings, Charts.NONE, InstantSource.system(), Duration.ofSeconds(60))
                    .send(Samples.of(event), null, receipt);
        }
    }
}
