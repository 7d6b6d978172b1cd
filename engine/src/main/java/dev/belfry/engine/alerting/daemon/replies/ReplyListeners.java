package dev.belfry.engine.alerting.daemon.replies;

import dev.belfry.engine.support.DaemonThreads;
import dev.belfry.notifiers.http.CallFailed;
import dev.belfry.notifiers.pagerduty.PagerDutyAccount;
import dev.belfry.notifiers.slack.Click;
import dev.belfry.notifiers.slack.SlackWorkspace;
import dev.belfry.notifiers.slack.SocketMode;
import dev.belfry.rules.destinations.PagerDuty;
import dev.belfry.rules.destinations.Settings;
import dev.belfry.rules.destinations.SlackBot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for people's answers where they were paged. Where no destination asks for that, it starts nothing. */
public final class ReplyListeners implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReplyListeners.class);
    private static final Duration SLACK_TIMEOUT = Duration.ofSeconds(10);
    private static final int SOCKET_FAILURES_WORTH_TELLING = 8;
    private static final Duration PATIENCE_AT_START = Duration.ofSeconds(5);

    private final ReplyContext context;
    private final ReplyFaults faults;
    private final Set<String> listening = new HashSet<>();
    private final Map<String, PagerDutyAccount> accounts = new HashMap<>();
    private final List<PagerDutyPoller> pollers = new ArrayList<>();
    private final List<SocketMode> sockets = new ArrayList<>();
    private final SlackButtons buttons;
    private final ScheduledExecutorService threads;

    public ReplyListeners(ReplyContext context) {
        this.context = context;
        this.faults = new ReplyFaults(context);
        Map<List<Object>, NavigableMap<String, PagerDuty.Api>> pagers = new HashMap<>();
        Map<List<Object>, String> apps = new HashMap<>();
        Map<String, SlackWorkspace> workspaces = new HashMap<>();
        new TreeMap<>(context.config().destinations()).forEach((name, destination) -> {
            Settings settings = destination.settings().get();
            if (settings instanceof PagerDuty pager && pager.api() != null) {
                pagers.computeIfAbsent(List.of(pager.api().url(), pager.api().token()), unused -> new TreeMap<>())
                        .put(name, pager.api());
            } else if (settings instanceof SlackBot slack
                    && slack.appToken() != null
                    && apps.putIfAbsent(List.of(slack.apiUrl(), slack.appToken()), name) == null) {
                // Slack sends a click to any of an app's connections, so destinations that share an app share one.
                workspaces.put(name, new SlackWorkspace(slack.token().reveal(), slack.apiUrl(), SLACK_TIMEOUT));
                sockets.add(new SocketMode(slack.appToken().reveal(), slack.apiUrl(), new SocketListener(name)));
                listening.add(name);
            }
        });
        pagers.values().forEach(this::addPoller);
        this.buttons = new SlackButtons(context, workspaces, faults);
        this.threads = Executors.newScheduledThreadPool(2 * pollers.size() + 1, new DaemonThreads("replies"));
    }

    private void addPoller(NavigableMap<String, PagerDuty.Api> sharing) {
        PagerDuty.Api api = sharing.firstEntry().getValue();
        var account = new PagerDutyAccount(api.token().reveal(), api.url(), context.clock());
        Duration period = sharing.values().stream()
                .map(PagerDuty.Api::poll)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        sharing.keySet().forEach(name -> accounts.put(name, account));
        pollers.add(new PagerDutyPoller(context, account, sharing.keySet(), period, faults));
        listening.add(sharing.firstKey());
    }

    /** Whether PagerDuty says that the dedup key's incident is resolved. False where it cannot be asked. */
    public boolean isResolved(String destination, String dedupKey) {
        PagerDutyAccount account = accounts.get(destination);
        return account != null && account.isResolved(dedupKey);
    }

    /** Call it before any timer is acted on: an escalation may be overdue that someone answered while Belfry was down. */
    public void start() {
        List<Runnable> overdue = new ArrayList<>();
        pollers.forEach(poller -> overdue.add(poller::askBeforeEscalations));
        if (!sockets.isEmpty()) {
            overdue.add(buttons::actOnWaiting);
        }
        try {
            threads.invokeAll(
                    overdue.stream()
                            .map(work -> Executors.callable(unfailing(work)))
                            .toList(),
                    PATIENCE_AT_START.toMillis(),
                    TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        faults.keepOnly(listening);
        for (PagerDutyPoller poller : pollers) {
            every(poller.period(), poller::poll);
            every(Duration.ofMillis(250), poller::askBeforeEscalations);
        }
        if (!sockets.isEmpty()) {
            // Finds the clicks that Slack failed on, and those that a node which has died left behind.
            every(Duration.ofSeconds(5), buttons::actOnWaiting);
            sockets.forEach(SocketMode::start);
        }
    }

    public List<PagerDutyPoller> pollers() {
        return pollers;
    }

    private void every(Duration period, Runnable work) {
        var unused = threads.scheduleWithFixedDelay(unfailing(work), 0, period.toMillis(), TimeUnit.MILLISECONDS);
    }

    private Runnable unfailing(Runnable work) {
        return () -> {
            try {
                context.guarded().execute(work);
            } catch (RuntimeException e) {
                LOG.error("listening for acknowledgements failed, and will be tried again", e);
            }
        };
    }

    @Override
    public void close() {
        sockets.forEach(SocketMode::close);
        threads.shutdown();
    }

    private final class SocketListener implements SocketMode.Listener {
        private final String destination;

        SocketListener(String destination) {
            this.destination = destination;
        }

        @Override
        public void clicked(Click click) {
            buttons.store(destination, click);
            threads.execute(unfailing(buttons::actOnWaiting));
        }

        @Override
        public void connected() {
            faults.worked(destination);
        }

        @Override
        public void failed(CallFailed failure) {
            faults.failed(destination, failure, SOCKET_FAILURES_WORTH_TELLING);
        }
    }
}
