package dev.belfry.notifiers.email;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notification.Table;
import dev.belfry.notifiers.chart.Chart;
import dev.belfry.notifiers.text.Csv;
import dev.belfry.notifiers.text.Page;
import dev.belfry.notifiers.text.Text;
import jakarta.activation.DataHandler;
import jakarta.mail.Address;
import jakarta.mail.Message.RecipientType;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.util.ByteArrayDataSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A notification in MIME. */
record Mail(
        Notification notification,
        @Nullable Chart chart,
        InternetAddress from,
        List<InternetAddress> to,
        MailThread thread) {
    /** With base64's third on top, this stays under the 10 MB that many servers accept. */
    private static final int ATTACHED_BYTES = 7_000_000;

    /** Without it, Excel does not read CSV as UTF-8. */
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    String domain() {
        return from.getAddress().substring(from.getAddress().lastIndexOf('@') + 1);
    }

    MimeMessage toMime(Session session) throws MessagingException {
        var message = new MimeMessage(session) {
            @Override
            protected void updateMessageID() throws MessagingException {
                setHeader("Message-ID", messageId(thread.current()));
            }
        };
        message.setFrom(from);
        message.setRecipients(RecipientType.TO, to.toArray(Address[]::new));
        // Mail programs would decode "=?" in the subject, and so undo its cleaning.
        message.setSubject((thread.isReply() ? "Re: " : "") + thread.subject().replace("=?", "= ?"), "UTF-8");
        if (thread.isReply()) {
            message.setHeader("In-Reply-To", messageId(thread.first()));
            message.setHeader("References", messageId(thread.first()));
        }
        message.setHeader(
                "Date",
                DateTimeFormatter.RFC_1123_DATE_TIME.format(notification.at().atOffset(ZoneOffset.UTC)));
        message.setHeader("Auto-Submitted", "auto-generated");
        message.setHeader("X-Belfry-Event", Text.lowerCase(notification.event()));
        message.setHeader("X-Belfry-Severity", Text.lowerCase(notification.severity()));
        message.setContent(notification.event() == Event.REPORT ? withAttachments() : body(List.of()));
        message.saveChanges();
        return message;
    }

    private String messageId(String id) {
        return "<" + id + "@" + domain() + ">";
    }

    private MimeMultipart body(List<String> notes) throws MessagingException {
        Page page = Page.of(notification);
        var text = new MimeBodyPart();
        text.setText(MailText.of(page, notes), "UTF-8");
        var html = new MimeBodyPart();
        if (chart == null) {
            html.setText(MailHtml.of(notification, page, "", notes), "UTF-8", "html");
            return new MimeMultipart("alternative", text, html);
        }
        // Some mail programs would show the first mail's picture for every mail of the thread with the same id.
        String id = "chart-" + thread.current() + "@" + domain();
        html.setText(MailHtml.of(notification, page, MailHtml.figure(id, chart.caption()), notes), "UTF-8", "html");
        MimeBodyPart picture = attachment("chart.png", chart.png(), "image/png");
        picture.setContentID("<" + id + ">");
        picture.setDisposition(MimeBodyPart.INLINE);
        var illustrated = new MimeBodyPart();
        illustrated.setContent(new MimeMultipart("related", html, picture));
        return new MimeMultipart("alternative", text, illustrated);
    }

    private MimeMultipart withAttachments() throws MessagingException {
        var parts = new MimeMultipart();
        var notes = new ArrayList<String>();
        for (Table table : notification.tables()) {
            String name = fileName(table, parts.getCount());
            int rows = table.rows().size();
            byte[] csv = csv(table, rows);
            while (rows > 0
                    && csv.length > ATTACHED_BYTES / notification.tables().size()) {
                rows /= 2;
                csv = csv(table, rows);
            }
            if (rows < table.rows().size()) {
                notes.add(String.format(
                        Locale.ROOT,
                        "%s holds the first %,d of %,d rows: all would be too large to mail.",
                        name,
                        rows,
                        table.rows().size()));
            }
            parts.addBodyPart(attachment(name, csv, "text/csv; charset=UTF-8"));
        }
        var body = new MimeBodyPart();
        body.setContent(body(notes));
        parts.addBodyPart(body, 0);
        return parts;
    }

    private static byte[] csv(Table table, int rows) {
        return (BYTE_ORDER_MARK + Csv.of(table.columns(), table.rows().subList(0, rows))).getBytes(UTF_8);
    }

    private static String fileName(Table table, int index) {
        String words = table.title().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", " ");
        String name = words.substring(0, Math.min(50, words.length())).strip().replace(' ', '-');
        return (name.isEmpty() ? "report" : name) + (index == 0 ? "" : "-" + (index + 1)) + ".csv";
    }

    private static MimeBodyPart attachment(String name, byte[] content, String type) throws MessagingException {
        var part = new MimeBodyPart();
        part.setDataHandler(new DataHandler(new ByteArrayDataSource(content, type)));
        part.setHeader("Content-Transfer-Encoding", "base64");
        part.setFileName(name);
        return part;
    }
}
