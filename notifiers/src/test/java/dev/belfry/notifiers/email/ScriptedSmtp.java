package dev.belfry.notifiers.email;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** A mail server that can refuse, and can start TLS; GreenMail does neither. */
final class ScriptedSmtp {
    /** Replies by the start of a command; "." is the end of the mail. All else is accepted. */
    final Map<String, String> replies = new ConcurrentHashMap<>();

    final List<String> delivered = new CopyOnWriteArrayList<>();
    final List<String> logins = new CopyOnWriteArrayList<>();
    private final SSLContext tls;

    ScriptedSmtp(SSLContext tls) {
        this.tls = tls;
    }

    void plain(Socket socket) throws IOException {
        say(socket, "220 ready");
        converse(socket);
    }

    void implicitTls(Socket socket) throws IOException {
        plain(secured(socket));
    }

    private void converse(Socket socket) throws IOException {
        var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        var recipients = new ArrayList<String>();
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            if (line.equals("STARTTLS")) {
                say(socket, "220 go on");
                converse(secured(socket));
                return;
            }
            if (line.equals("DATA")) {
                say(socket, "354 go on");
                line = in.lines().filter("."::equals).findFirst().orElseThrow();
            }
            if (line.startsWith("AUTH")) {
                logins.add(line);
            }
            String reply = reply(line);
            if (reply.startsWith("250") && line.startsWith("RCPT")) {
                recipients.add(line.substring("RCPT TO:".length()) + (socket instanceof SSLSocket ? " over TLS" : ""));
            } else if (reply.startsWith("250") && line.equals(".")) {
                delivered.addAll(recipients);
            }
            say(socket, reply);
        }
    }

    private String reply(String command) {
        String usual = command.startsWith("EHLO")
                ? "250-hello\r\n250-STARTTLS\r\n250 AUTH PLAIN"
                : command.startsWith("AUTH") ? "235 ok" : "250 ok";
        return replies.entrySet().stream()
                .filter(reply -> command.startsWith(reply.getKey()))
                .map(reply -> reply.getValue().replace("ECHO", command))
                .findFirst()
                .orElse(usual);
    }

    private Socket secured(Socket socket) throws IOException {
        return tls.getSocketFactory().createSocket(socket, null, true);
    }

    private static void say(Socket socket, String reply) throws IOException {
        socket.getOutputStream().write((reply + "\r\n").getBytes(UTF_8));
    }
}
