package dev.belfry.engine.alerting.delivery;

import static dev.belfry.notifiers.Notification.Event.REMINDER;
import static dev.belfry.notifiers.Notification.Event.RESOLVE;
import static dev.belfry.notifiers.Notification.Event.TRIGGER;
import static dev.belfry.notifiers.Notification.Event.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.belfry.engine.alerting.store.TestState;
import dev.belfry.engine.alerting.store.database.StateDatabase;
import dev.belfry.engine.alerting.store.database.StoreException;
import dev.belfry.engine.alerting.store.outbox.Backlog;
import dev.belfry.engine.alerting.store.outbox.Delivery;
import dev.belfry.engine.alerting.store.outbox.Delivery.Status;
import dev.belfry.engine.alerting.store.outbox.Leases;
import dev.belfry.engine.alerting.store.outbox.Outbox;
import dev.belfry.engine.alerting.store.outbox.Outgoing;
import dev.belfry.notifiers.Notification;
import dev.belfry.notifiers.Notification.Event;
import dev.belfry.notifiers.Notification.Level;
import dev.belfry.notifiers.Notifier;
import dev.belfry.notifiers.SendResult;
import dev.belfry.notifiers.SendResult.Delivered;
import dev.belfry.notifiers.SendResult.Rejected;
import dev.belfry.notifiers.SendResult.RetryLater;
import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.config.DestinationConfig.RateLimit;
import dev.belfry.rules.destinations.Webhook;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The contract of the outbox and its courier, on both kinds of state. A destination's URL names its receiver. */
@ParameterizedClass
@EnumSource
class OutboxSenderTest {
    private static final DestinationConfig PAGER = Messages.webhook("pager", "first", null);
    private static final DestinationConfig MOVED_PAGER = Messages.webhook("pager", "second", null);
    private static final DestinationConfig CHAT = Messages.webhook("chat", "chat", null);
    private static final SendResult OK = new Delivered(null);

    private record Sent(String receiver, Notification notification, String receipt) {
        @Override
        public String toString() {
            return receiver + " " + notification.event() + " " + notification.incident();
        }
    }

    @Parameter
    TestState kind;

    private final List<Sent> attempts = new CopyOnWriteArrayList<>();
    private final List<String> received = new CopyOnWriteArrayList<>();
    private volatile Function<Sent, SendResult> answer = sent -> OK;
    private volatile Instant now = Instant.parse("2026-05-01T00:00:00Z");
    private StateDatabase database;
    private Outbox outbox;
    private OutboxSender sender;

    @BeforeEach
    void open(@TempDir Path scratch) {
        database = StateDatabase.open(kind.fresh(scratch));
        outbox = new Outbox(database);
        sender = sender(PAGER, CHAT);
    }

    @AfterEach
    void close() {
        sender.close();
        database.close();
    }

    @Test
    void sendsAnIncidentInOrderAndHandsOnItsLastReceipt() {
        answer = sent -> sent.notification().event() == TRIGGER ? new Delivered("thread-1") : OK;
        add("a", TRIGGER, UPDATE, RESOLVE);

        assertThat(sender.deliverDue()).isEqualTo(3);

        assertThat(received).containsExactly("first TRIGGER a", "first UPDATE a", "first RESOLVE a");
        assertThat(attempts).extracting(Sent::receipt).containsExactly(null, "thread-1", "thread-1");
        assertThat(attempts.get(0).notification())
                .isEqualTo(message("pager", TRIGGER, "a").notification());
        assertThat(outbox.recent(Outbox.NEWEST, 10))
                .extracting(Delivery::status)
                .containsOnly(Status.DELIVERED);
        assertThat(sender.counts()).containsEntry("pager", new AttemptCounts(3, 0, 0));
    }

    @Test
    void whatIsQueuedForAClosedIncidentFollowsARenamedDestinationToItsNewUrl() {
        add("a", TRIGGER, RESOLVE);
        sender.close();
        sender(Messages.webhook("renamed", "first", null), CHAT).close();
        sender = sender(Messages.webhook("renamed", "second", null), CHAT);

        sender.deliverDue();

        assertThat(received).containsExactly("second TRIGGER a", "second RESOLVE a");
    }

    @Test
    void waitsAsLongAsTheServiceAsksAndKeepsTheOrder() {
        answer = sent -> attempts.size() == 1 ? new RetryLater("429", Duration.ofSeconds(2), "half-done") : OK;
        add("a", TRIGGER, RESOLVE);
        sender.deliverDue();
        add("b", TRIGGER);

        pass(Duration.ofMillis(1999));
        assertThat(received).isEmpty();
        pass(Duration.ofMillis(1));

        assertThat(received).containsExactly("first TRIGGER a", "first TRIGGER b", "first RESOLVE a");
        assertThat(attempts.get(1).receipt()).isEqualTo("half-done");
    }

    @Test
    void probesADeadDestinationAndDrainsOnceItIsBack() {
        answer = sent -> new RetryLater("503\0");
        Instant began = now;
        IntStream.range(0, 100).forEach(i -> add("i" + i, TRIGGER, RESOLVE));
        sender.deliverDue();
        attempts.clear();

        IntStream.range(0, 80).forEach(i -> pass(Duration.ofSeconds(5)));
        assertThat(attempts).hasSize(80);
        assertThat(sender.isMakingProgress()).isFalse();
        assertThat(sender.health()).contains(new Backlog("pager", 200, began, 0, "503 ", began));

        answer = sent -> OK;
        pass(Duration.ofSeconds(5));
        assertThat(received).hasSize(200).doesNotHaveDuplicates();
        assertThat(sender.isMakingProgress()).isTrue();
        assertThat(sender.health()).contains(new Backlog("pager", 0, null, 0, null, null));
    }

    @Test
    void aMessageThatAlwaysBreaksHoldsUpOnlyItsOwnIncident() {
        answer = sent -> {
            if (sent.notification().incident().equals("a")) {
                throw new IllegalStateException("a secret");
            }
            return OK;
        };
        add("a", TRIGGER, RESOLVE);
        IntStream.range(0, 10).forEach(i -> pass(Duration.ofSeconds(30)));
        add("b", TRIGGER, RESOLVE);

        pass(Duration.ofSeconds(5));

        assertThat(received).containsExactly("first TRIGGER b", "first RESOLVE b");
        assertThat(outbox.ofIncident("a", 10).get(1).error())
                .contains("IllegalState")
                .doesNotContain("secret");
    }

    @Test
    void keepsToTheRateLimitWithRoomLeftForCriticalPages() {
        restart(Messages.webhook("pager", "first", new RateLimit(10, Duration.ofMinutes(1))));
        IntStream.range(0, 30).forEach(i -> add(Messages.message("pager", TRIGGER, "w" + i, Level.WARNING, now)));
        assertThat(sender.deliverDue()).isEqualTo(9);

        add("c1", TRIGGER);
        add("c2", TRIGGER);
        pass(Duration.ofSeconds(59));
        assertThat(received).hasSize(10).endsWith("first TRIGGER c1");

        received.clear();
        pass(Duration.ofSeconds(1));
        assertThat(received).hasSize(8).startsWith("first TRIGGER c2", "first TRIGGER w9");
    }

    @Test
    void aRejectedPageIsRetriedSoonAndThenMoreSlowlyWithItsResolveBehindIt() {
        answer = sent -> new Rejected("404");
        add("a", TRIGGER, RESOLVE);
        sender.deliverDue();
        pass(Duration.ofSeconds(15));
        assertThat(attempts).hasSize(2);
        IntStream.range(0, 60).forEach(i -> pass(Duration.ofMinutes(1)));
        assertThat(attempts).hasSizeBetween(8, 12).extracting(Sent::toString).containsOnly("first TRIGGER a");
        assertThat(outbox.failed(Outbox.NEWEST, 10)).hasSize(1);

        answer = sent -> OK;
        pass(Duration.ofMinutes(10));

        assertThat(received).containsExactly("first TRIGGER a", "first RESOLVE a");
    }

    @Test
    void aRejectedPageCanBeRetriedAtOnceOrDismissedWithItsWholeIncident() {
        answer = sent -> new Rejected("bad key");
        add("a", TRIGGER, RESOLVE);
        add("b", TRIGGER, UPDATE);
        add("c", TRIGGER);
        sender.deliverDue();
        List<Delivery> page = outbox.failed(Outbox.NEWEST, 2);
        assertThat(outbox.failed(page.get(1).id(), 3)).hasSize(1);
        assertThat(sender.health()).contains(new Backlog("pager", 2, now, 3, "bad key", null));

        answer = sent -> OK;
        assertThat(outbox.dismiss(page.get(1).id(), now)).isTrue();
        assertThat(outbox.retry(page.get(0).id())).isTrue();
        add("b", REMINDER, RESOLVE);
        sender.deliverDue();

        assertThat(received).containsExactly("first TRIGGER c", "first TRIGGER a", "first RESOLVE a");
        assertThat(sender.health()).contains(new Backlog("pager", 0, null, 0, null, null));
    }

    @Test
    void aFullMailboxDoesNotKeepAHealthyOneWaiting() {
        answer = sent -> sent.notification().incident().equals("ninth") ? OK : new RetryLater("452");
        IntStream.range(0, 8).forEach(i -> add(message("pager:full", TRIGGER, "i" + i)));
        IntStream.range(0, 20).forEach(i -> pass(Duration.ofSeconds(5)));
        IntStream.range(8, 50).forEach(i -> add(message("pager:full", TRIGGER, "i" + i)));
        add(message("pager:healthy", TRIGGER, "ninth"));

        pass(Duration.ofSeconds(5));

        assertThat(received).containsExactly("first TRIGGER ninth");
    }

    @Test
    void aCriticalPageDoesNotSitOutAnHourOfRetryAfter() {
        answer = sent -> attempts.size() == 1 ? new RetryLater("429", Duration.ofHours(1), null) : OK;
        add(Messages.message("pager", TRIGGER, "lesser", Level.WARNING, now));
        sender.deliverDue();
        add("urgent", TRIGGER);

        pass(Duration.ofSeconds(30));
        assertThat(received).containsExactly("first TRIGGER urgent");
        pass(Duration.ofMinutes(59));
        assertThat(received).hasSize(1);
        pass(Duration.ofSeconds(30));
        assertThat(received).endsWith("first TRIGGER lesser");
    }

    @Test
    void aRejectedUpdateNeitherBlocksTheResolveNorFollowsIt() {
        answer = sent -> sent.notification().event() == UPDATE ? new Rejected("too long") : OK;
        add("a", TRIGGER, UPDATE, RESOLVE);
        sender.deliverDue();

        assertThat(outbox.retryAll()).isZero();
        assertThat(received).containsExactly("first TRIGGER a", "first RESOLVE a");
        assertThat(outbox.ofIncident("a", 10)).extracting(Delivery::error).containsExactly(null, "too long", null);
    }

    @Test
    void staleNewsGivesWayToNewerNews() {
        add("a", TRIGGER, REMINDER, UPDATE, UPDATE);
        now = now.plus(Duration.ofHours(1));
        add("a", UPDATE, UPDATE);

        sender.deliverDue();

        assertThat(attempts)
                .extracting(sent -> sent.notification().event())
                .containsExactly(TRIGGER, REMINDER, UPDATE, UPDATE);
        assertThat(attempts.get(2).notification().at()).isEqualTo(now);
    }

    @Test
    void resolvesWhereItPagedAfterTheDestinationChangedOrWent() {
        add("a", TRIGGER);
        add(message("chat", TRIGGER, "b"));
        sender.deliverDue();
        received.clear();
        restart(MOVED_PAGER);
        now = now.plus(Duration.ofDays(30));
        restart(MOVED_PAGER);

        add("a", RESOLVE);
        add(message("chat", RESOLVE, "b"));
        add("c", TRIGGER);
        sender.deliverDue();

        assertThat(received).containsExactlyInAnyOrder("first RESOLVE a", "chat RESOLVE b", "second TRIGGER c");
        restart(MOVED_PAGER);
        List<String> remembered = database.read(handle -> handle.createQuery("select settings from routes")
                .mapTo(String.class)
                .list());
        assertThat(remembered).singleElement().asString().contains("second");
    }

    @Test
    void turnsToTheNewSettingsWhenTheOldAreRevoked() {
        add("a", TRIGGER);
        sender.deliverDue();
        restart(MOVED_PAGER);
        answer = sent -> sent.receiver().equals("first") ? new Rejected("revoked") : OK;

        add("a", RESOLVE);
        sender.deliverDue();

        assertThat(received).containsExactly("first TRIGGER a", "second RESOLVE a");
    }

    @Test
    void saysWhenADestinationIsUnknown() {
        add(message("nowhere", TRIGGER, "a"));

        assertThat(sender.deliverDue()).isZero();

        assertThat(sender.health())
                .contains(new Backlog("nowhere", 1, now, 0, "belfry.yaml has no destination named nowhere", now));
    }

    @Test
    void whatAPausedNodeHeldIsSentByAnotherAndStillEndsResolved() {
        add("a", TRIGGER, RESOLVE);
        answer = paused -> {
            answer = sent -> OK;
            try (OutboxSender other = sender(PAGER)) {
                assertThat(other.deliverDue()).isEqualTo(database.isShared() ? 0 : 2);
                now = now.plus(Leases.TERM);
                other.deliverDue();
            }
            return OK;
        };

        sender.deliverDue();

        assertThat(received)
                .containsExactly("first TRIGGER a", "first RESOLVE a", "first TRIGGER a", "first RESOLVE a");
    }

    @Test
    void aHungDestinationDelaysNoOtherAndIsNotSentTheMessageAgain() {
        CompletableFuture<SendResult> hung = new CompletableFuture<>();
        answer = sent -> sent.receiver().equals("first") ? hung.join() : OK;
        sender.start();
        add("a", TRIGGER);
        sender.wake();
        await().until(() -> attempts.size() == 1);

        now = now.plus(Duration.ofMinutes(1));
        add(message("chat", TRIGGER, "b"));
        sender.wake();
        await().until(() -> received.contains("chat TRIGGER b"));
        hung.complete(OK);
        sender.close();

        assertThat(attempts).hasSize(2);
        assertThat(outbox.recent(Outbox.NEWEST, 10))
                .extracting(Delivery::status)
                .containsOnly(Status.DELIVERED);
    }

    @Test
    void repeatsNothingBecauseTheStateCouldNotBeWrittenForAWhile() {
        add("a", TRIGGER, RESOLVE);
        answer = sent -> {
            database.change(handle -> handle.execute("alter table receipts rename to unreachable"));
            return OK;
        };
        assertThatThrownBy(sender::deliverDue).isInstanceOf(StoreException.class);
        now = now.plus(Duration.ofMinutes(1));
        assertThat(sender.isMakingProgress()).isFalse();

        answer = sent -> OK;
        database.change(handle -> handle.execute("alter table unreachable rename to receipts"));
        sender.deliverDue();

        assertThat(received).containsExactly("first TRIGGER a", "first RESOLVE a");
    }

    @Test
    void pruningKeepsWhatIsOpenOrUndelivered() {
        answer = sent -> sent.notification().incident().equals("rejected") ? new Rejected("no") : new Delivered("key");
        add("closed", TRIGGER, RESOLVE);
        add("open", TRIGGER, REMINDER);
        add("rejected", TRIGGER);
        sender.deliverDue();
        add("queued", TRIGGER);

        outbox.prune(now.plusSeconds(1));

        assertThat(outbox.recent(Outbox.NEWEST, 10))
                .extracting(one -> one.notification().incident())
                .containsExactly("queued", "rejected", "open");
        List<String> receipts = database.read(handle -> handle.createQuery("select incident from receipts")
                .mapTo(String.class)
                .list());
        assertThat(receipts).containsExactly("open");
    }

    @Test
    void aClockThatIsPutBackLengthensNoWait() {
        answer = sent -> new RetryLater("429", Duration.ofSeconds(2), null);
        add("a", TRIGGER);
        sender.deliverDue();
        answer = sent -> OK;

        pass(Duration.ofHours(-1));

        assertThat(received).containsExactly("first TRIGGER a");
    }

    private OutboxSender sender(DestinationConfig... destinations) {
        return new OutboxSender(database, List.of(destinations), this::receiver, () -> now);
    }

    private Notifier receiver(DestinationConfig destination) {
        String name = ((Webhook) destination.settings().get()).url().reveal();
        return (notification, address, receipt) -> {
            Sent sent = new Sent(name, notification, receipt);
            attempts.add(sent);
            SendResult result = answer.apply(sent);
            if (result instanceof Delivered) {
                received.add(sent.toString());
            }
            return result;
        };
    }

    private void restart(DestinationConfig... destinations) {
        sender.close();
        sender = sender(destinations);
    }

    private void pass(Duration time) {
        now = now.plus(time);
        sender.deliverDue();
    }

    private Outgoing message(String to, Event event, String incident) {
        return Messages.message(to, event, incident, Level.CRITICAL, now);
    }

    private void add(String incident, Event... events) {
        add(Stream.of(events).map(event -> message("pager", event, incident)).toArray(Outgoing[]::new));
    }

    private void add(Outgoing... messages) {
        database.change(handle -> outbox.add(handle, List.of(messages)));
    }
}
