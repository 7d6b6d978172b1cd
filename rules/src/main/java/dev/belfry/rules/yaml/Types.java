package dev.belfry.rules.yaml;

import dev.belfry.rules.time.Durations;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The types of single values. */
public final class Types {
    /** Anything at all. */
    public static final Type<Node> ANY = new Type<>((node, context) -> node, Map::of);

    public static final Type<Node.Mapping> MAPPING = new Type<>(Types::mapping, () -> Map.of("type", "object"));

    /** Text as it was typed, variables and all. */
    public static final Type<Node.Scalar> RAW =
            new Type<>((node, context) -> scalar(node), () -> Map.of("type", List.of("string", "number", "boolean")));

    /** Text with its variables filled, which may be empty. */
    public static final Type<String> ANY_TEXT = new Type<>((node, context) -> context.text(scalar(node)), RAW.schema());

    public static final Type<String> TEXT =
            ANY_TEXT.map(String::strip).where(text -> !text.isEmpty(), "the value is empty");

    /** Text that refers to something by its name. */
    public static final Type<String> REFERENCE = TEXT.map(TextFiles::composed);

    /** What a rule is called, which holds no variables. */
    public static final Type<String> NAME = RAW.map(typed -> name(typed.text()));

    /** A value in a row, in which a bare {@code null}, {@code ~} or nothing is NULL. */
    public static final Type<Optional<String>> CELL = new Type<>(
            (node, context) -> node instanceof Node.Scalar scalar && scalar.isNull()
                    ? Optional.empty()
                    : Optional.of(ANY_TEXT.parser().apply(node, context)),
            () -> Map.of("type", List.of("string", "number", "boolean", "null")));

    public static final Type<Boolean> BOOLEAN = TEXT.map(Types::bool).described("type", "boolean");
    public static final Type<BigDecimal> NUMBER =
            TEXT.map(Types::number).described("type", List.of("number", "string"));

    /** 25% is 0.25. */
    public static final Type<BigDecimal> PERCENT =
            TEXT.map(Types::percent).described("type", "string").described("pattern", "%$");

    public static final Type<Duration> DURATION = TEXT.map(
                    text -> text.equals("0") ? Duration.ZERO : Durations.parse(text))
            .described("type", List.of("string", "integer"))
            .described("maximum", 0)
            .described("pattern", "^[0-9].*[a-zA-Z]$");

    /** A duration of a second or more. */
    public static final Type<Duration> SPAN = DURATION.where(span -> span.toSeconds() >= 1, "this must be 1s or more");

    /** A span, or whole months. */
    public static final Type<Duration> SPAN_OR_MONTHS = new Type<>(
            (node, context) ->
                    node instanceof Node.Scalar scalar && context.text(scalar).matches("(?i).*[\\d ]mo.*")
                            ? Durations.parseWithMonths(context.text(scalar))
                            : SPAN.parser().apply(node, context),
            SPAN.schema());

    public static final Type<ZoneId> ZONE = TEXT.map(Types::zone);
    public static final Type<LocalDate> DATE = temporal(LocalDate::parse, "a date; write it as 2027-01-31");
    public static final Type<LocalTime> TIME_OF_DAY = temporal(
            text -> LocalTime.parse(text.indexOf(':') == 1 ? "0" + text : text),
            "a time of day; write it as 07:00 or 17:30");

    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(\\d[\\d_]{0,60}(\\.\\d{0,60})?|\\.\\d{1,60})([eE][-+]?\\d{1,2})?");

    private static final Pattern VALID_NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_. -]{0,199}");

    private Types() {}

    /** @throws IllegalArgumentException if the text cannot be a name */
    public static String name(String text) {
        if (!VALID_NAME.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "\"" + text
                            + "\" cannot be a name; use up to 200 letters, digits, dots, dashes and underscores, and no variables");
        }
        return text;
    }

    public static Type<Integer> integer(int min, int max) {
        return NUMBER.where(
                        number -> number.stripTrailingZeros().scale() <= 0
                                && number.doubleValue() >= min
                                && number.doubleValue() <= max,
                        "this must be a whole number from " + min + " to " + max)
                .map(BigDecimal::intValue);
    }

    /** One of an enum's names, in any letter case. */
    public static <E extends Enum<E>> Type<E> keyword(Class<E> kind) {
        return keyword(Arrays.stream(kind.getEnumConstants()).map(Enum::name).toList())
                .map(word -> Enum.valueOf(kind, word.toUpperCase(Locale.ROOT)));
    }

    /** One of the words, given in lower case. */
    public static Type<String> keyword(Collection<String> choices) {
        List<String> words =
                choices.stream().map(word -> word.toLowerCase(Locale.ROOT)).toList();
        return TEXT.map(text -> {
                    String word = text.toLowerCase(Locale.ROOT);
                    if (!words.contains(word)) {
                        throw new IllegalArgumentException(Spelling.unknown("value", text, words));
                    }
                    return word;
                })
                .described("enum", words);
    }

    @SafeVarargs
    public static Map<String, Object> anyOf(Map<String, Object>... schemas) {
        return Map.of("anyOf", Arrays.asList(schemas));
    }

    private static Node.Scalar scalar(Node node) {
        if (!(node instanceof Node.Scalar scalar)) {
            throw new IllegalArgumentException("expected a single value, not a "
                    + (node instanceof Node.Mapping
                            ? "map; if it is text with \": \" in it, put quotes around it"
                            : "list"));
        }
        if (scalar.isMissing()) {
            throw new IllegalArgumentException("the value is missing");
        }
        return scalar;
    }

    private static Node.Mapping mapping(Node node, ReadContext context) {
        if (node instanceof Node.Mapping mapping) {
            return mapping;
        }
        boolean empty =
                node instanceof Node.Scalar scalar && context.text(scalar).isEmpty();
        throw new IllegalArgumentException(
                empty
                        ? "nothing follows here; add what is missing, or remove the key"
                        : "expected keys with values, as in \"key: value\", not a "
                                + (node instanceof Node.Scalar ? "single value" : "list"));
    }

    private static boolean bool(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "t", "1" -> true;
            case "false", "no", "off", "f", "0" -> false;
            default -> throw new IllegalArgumentException("\"" + text + "\" is neither true nor false");
        };
    }

    private static BigDecimal number(String text) {
        if (!DECIMAL.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a number; write it as 1500 or 0.25, without a unit or a comma");
        }
        return new BigDecimal(text.replace("_", ""));
    }

    private static BigDecimal percent(String text) {
        if (!text.endsWith("%") || text.startsWith("-")) {
            throw new IllegalArgumentException("\"" + text + "\" is not a percentage; write it as 25%");
        }
        return number(text.substring(0, text.length() - 1).strip()).movePointLeft(2);
    }

    private static ZoneId zone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            Optional<String> close = Spelling.closest(text, new TreeSet<>(ZoneId.getAvailableZoneIds()));
            return close.filter(text::equalsIgnoreCase)
                    .map(ZoneId::of)
                    .orElseThrow(() -> new IllegalArgumentException(
                            "unknown time zone \"" + text + "\"; try " + close.orElse("a name such as Europe/Paris"),
                            e));
        }
    }

    private static <T> Type<T> temporal(Function<String, T> parse, String expected) {
        return TEXT.map(text -> {
            try {
                return parse.apply(text);
            } catch (DateTimeException e) {
                throw new IllegalArgumentException("\"" + text + "\" is not " + expected, e);
            }
        });
    }
}
