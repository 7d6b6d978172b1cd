package dev.belfry.engine.interfaces.cli.operating;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The signals that a long-running command receives. */
final class Signals {
    enum Order {
        NONE,
        RELOAD,
        STOP
    }

    private final BlockingQueue<Order> orders = new LinkedBlockingQueue<>();

    private Signals() {}

    static Signals listen() {
        var signals = new Signals();
        Map.of("HUP", Order.RELOAD, "TERM", Order.STOP, "INT", Order.STOP)
                .forEach((name, order) -> on(name, () -> signals.orders.add(order)));
        return signals;
    }

    /** The JDK's only way to catch a signal. It is supported, but naming it in source is a warning that cannot be silenced. */
    private static void on(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this Java runtime cannot catch SIG" + name, e);
        }
    }

    Order next(Duration longest) throws InterruptedException {
        return Objects.requireNonNullElse(orders.poll(longest.toMillis(), TimeUnit.MILLISECONDS), Order.NONE);
    }
}
