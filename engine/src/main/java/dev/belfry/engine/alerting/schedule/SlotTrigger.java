package dev.belfry.engine.alerting.schedule;

import dev.belfry.rules.time.Cron;
import dev.belfry.rules.time.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.ScheduleBuilder;
import org.quartz.impl.jdbcjobstore.SimplePropertiesTriggerPersistenceDelegateSupport;
import org.quartz.impl.jdbcjobstore.SimplePropertiesTriggerProperties;
import org.quartz.impl.triggers.AbstractTrigger;
import org.quartz.spi.MutableTrigger;
import org.quartz.spi.OperableTrigger;

/**
 * Fires at a schedule's own instants, because Quartz's cron loses runs at daylight-saving changes. When it is late, it
 * fires once, for the latest instant that has passed.
 */
final class SlotTrigger extends AbstractTrigger<SlotTrigger> {
    private static final long serialVersionUID = 1L;
    private static final int MOST_MISSED_COUNTED = 100_000;

    private final Schedule schedule;
    private Instant start;
    private Instant next;
    private @Nullable Instant previous;
    private int missed;

    SlotTrigger(Schedule schedule, Instant start) {
        this.schedule = schedule;
        this.start = start;
        this.next = schedule.next(start);
        setMisfireInstruction(MISFIRE_INSTRUCTION_IGNORE_MISFIRE_POLICY);
    }

    static String write(Schedule schedule) {
        return schedule instanceof Schedule.Every every ? every.interval().toString() : schedule.toString();
    }

    /** Moves past the instant that it now fires for. */
    void fire(Instant now) {
        Instant latest = now.isAfter(next) ? schedule.latest(now) : next;
        missed = (int) Stream.iterate(next, latest::isAfter, schedule::next)
                .limit(MOST_MISSED_COUNTED)
                .count();
        previous = latest;
        next = schedule.next(latest);
    }

    /** How many instants the last firing passed over. */
    int missed() {
        return missed;
    }

    @Override
    public void triggered(@Nullable Calendar calendar) {
        fire(Instant.now());
    }

    @Override
    public Date computeFirstFireTime(@Nullable Calendar calendar) {
        return getNextFireTime();
    }

    @Override
    public Date getFireTimeAfter(Date after) {
        return Date.from(schedule.next(after.toInstant()));
    }

    @Override
    public Date getNextFireTime() {
        return Date.from(next);
    }

    @Override
    public void setNextFireTime(Date time) {
        next = time.toInstant();
    }

    @Override
    public @Nullable Date getPreviousFireTime() {
        return previous == null ? null : Date.from(previous);
    }

    @Override
    public void setPreviousFireTime(@Nullable Date time) {
        previous = time == null ? null : time.toInstant();
    }

    @Override
    public Date getStartTime() {
        return Date.from(start);
    }

    @Override
    public void setStartTime(Date time) {
        start = time.toInstant();
    }

    @Override
    public boolean mayFireAgain() {
        return true;
    }

    @Override
    public @Nullable Date getEndTime() {
        return null;
    }

    @Override
    public @Nullable Date getFinalFireTime() {
        return null;
    }

    @Override
    public void setEndTime(@Nullable Date time) {
        // A schedule has no end.
    }

    @Override
    protected boolean validateMisfireInstruction(int instruction) {
        return instruction == MISFIRE_INSTRUCTION_IGNORE_MISFIRE_POLICY;
    }

    @Override
    public void updateAfterMisfire(@Nullable Calendar calendar) {
        // Lateness is dealt with as it fires.
    }

    @Override
    public void updateWithNewCalendar(@Nullable Calendar calendar, long misfireThreshold) {
        // Quartz's calendars are not used.
    }

    @Override
    public ScheduleBuilder<SlotTrigger> getScheduleBuilder() {
        return builder(schedule);
    }

    private static ScheduleBuilder<SlotTrigger> builder(Schedule schedule) {
        return new ScheduleBuilder<>() {
            @Override
            protected MutableTrigger build() {
                return new SlotTrigger(schedule, Instant.now());
            }
        };
    }

    /** How a cluster stores the trigger: as text, which every version can read. */
    static final class Stored extends SimplePropertiesTriggerPersistenceDelegateSupport {
        @Override
        public boolean canHandleTriggerType(OperableTrigger trigger) {
            return trigger instanceof SlotTrigger;
        }

        @Override
        public String getHandledTriggerTypeDiscriminator() {
            return "SLOT";
        }

        @Override
        protected SimplePropertiesTriggerProperties getTriggerProperties(OperableTrigger trigger) {
            SimplePropertiesTriggerProperties properties = new SimplePropertiesTriggerProperties();
            properties.setString1(write(((SlotTrigger) trigger).schedule));
            return properties;
        }

        @Override
        protected TriggerPropertyBundle getTriggerPropertyBundle(SimplePropertiesTriggerProperties properties) {
            String text = properties.getString1();
            Schedule schedule = text.startsWith("PT") ? new Schedule.Every(Duration.parse(text)) : Cron.valueOf(text);
            return new TriggerPropertyBundle(builder(schedule), null, null);
        }
    }
}
