package dev.belfry.engine.querying.plan.read;

import dev.belfry.engine.querying.criteria.Need;
import dev.belfry.engine.querying.plan.Request;
import dev.belfry.engine.querying.plan.batch.Batch;
import dev.belfry.engine.querying.plan.session.MonitorTable;
import dev.belfry.engine.querying.plan.session.Session;
import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.ResultRow;
import dev.belfry.rules.model.Key;
import dev.belfry.rules.model.Which;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code expect}, and spells its values as the table's are: {@code 007} is 7 in a column of numbers only. */
final class ExpectedKeys {
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d{1,40}(\\.\\d{1,40})?");

    /** A date, which may have a time of day and an offset. Without them it is midnight, in UTC. */
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalEnd()
            .optionalStart()
            .parseLenient()
            .appendOffsetId()
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private ExpectedKeys() {}

    static void read(Request<Need.Expected, Set<Key>> request, MonitorTable table, Batch batch) {
        Which.Expect expect = Objects.requireNonNull(table.which().expect());
        if (expect instanceof Which.ExpectedQuery query) {
            batch.alone(
                    request,
                    () -> keys(
                            table,
                            arranged(
                                    table.session().list(query.sql(), table.monitor()),
                                    table.which().keyNames())));
        } else {
            request.answer(keys(
                    table,
                    ((Which.ExpectedKeys) expect)
                            .keys().stream().map(Key::values).toList()));
        }
    }

    /** Columns that have the names of {@code by} are found by name, and any others by their order. */
    private static List<List<@Nullable String>> arranged(Session.TextRows listing, List<String> names) {
        List<String> given = listing.columns().stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .toList();
        List<Integer> places = names.stream()
                .map(name -> given.indexOf(name.toLowerCase(Locale.ROOT)))
                .toList();
        if (!places.contains(-1)) {
            return listing.rows().stream()
                    .map(row -> places.stream().<@Nullable String>map(row::get).toList())
                    .toList();
        }
        // A dry run gives no columns.
        if (!given.isEmpty() && given.size() != names.size()) {
            throw new IllegalArgumentException("the `expect` query must give one column for each of `by` ("
                    + String.join(", ", names) + "), but gives " + given.size());
        }
        return listing.rows();
    }

    private static Set<Key> keys(MonitorTable table, List<List<@Nullable String>> rows) {
        List<Column> columns = table.keys().stream().map(table::describe).toList();
        Set<Key> keys = new LinkedHashSet<>();
        for (List<@Nullable String> row : rows) {
            List<@Nullable String> values = new ArrayList<>(row.size());
            for (int i = 0; i < row.size(); i++) {
                String text = row.get(i);
                values.add(text == null ? null : ResultRow.spell(typed(text, columns.get(i))));
            }
            keys.add(table.key(values));
        }
        return keys;
    }

    /** The value that a text stands for in a column; the text itself if it stands for none. */
    static Object typed(String text, Column column) {
        String lower = text.strip().toLowerCase(Locale.ROOT);
        String iso = text.strip().replace(' ', 'T');
        try {
            return switch (column.kind()) {
                case DECIMAL, FLOAT -> NUMBER.matcher(lower).matches() ? new BigDecimal(lower) : text;
                case BOOLEAN ->
                    switch (lower) {
                        case "true", "t", "yes", "1" -> true;
                        case "false", "f", "no", "0" -> false;
                        default -> text;
                    };
                case DATE -> LocalDate.parse(iso, TIME);
                case WALL_CLOCK -> LocalDateTime.parse(iso, TIME);
                case INSTANT -> OffsetDateTime.parse(iso, TIME).toInstant();
                case TEXT, OTHER -> column.type().equalsIgnoreCase("uuid") ? lower : text;
            };
        } catch (DateTimeParseException e) {
            return text;
        }
    }
}
