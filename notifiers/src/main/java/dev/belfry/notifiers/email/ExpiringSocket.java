package dev.belfry.notifiers.email;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;

/**
 * Gives Angus, the mail library, a socket that is closed at the deadline. Its own timeouts apply to each read, so a
 * server that answers very slowly could hold a call for ever.
 */
final class ExpiringSocket extends SocketFactory implements AutoCloseable {
    private final Socket socket = new Socket();
    private final CompletableFuture<Boolean> expired = new CompletableFuture<>();

    ExpiringSocket(Duration timeout) {
        var unused = expired.completeOnTimeout(true, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .thenRun(this::disconnect);
    }

    boolean expired() {
        return expired.getNow(false);
    }

    @Override
    public void close() {
        expired.complete(false);
    }

    private void disconnect() {
        try {
            socket.close();
        } catch (IOException ignored) {
            // Nothing more is read or written either way.
        }
    }

    @Override
    public Socket createSocket() {
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw unconnectedOnly();
    }

    private static UnsupportedOperationException unconnectedOnly() {
        return new UnsupportedOperationException("Angus connects its sockets itself");
    }
}
