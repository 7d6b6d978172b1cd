package dev.belfry.rules.java;

import dev.belfry.rules.text.Globs;
import java.util.List;
import java.util.Map;

/** The methods and fields that an expression may use: none reaches outside the row, or runs without bound. */
final class AllowList {
    private static final String VALUE = "equals compareTo toString ";
    private static final String TIME = VALUE + "of* parse get* is* plus* minus* with* to* at* truncatedTo until ";
    private static final String NUMBER = VALUE + "valueOf parse* compare *Value ";
    private static final String COLLECTION =
            "of contains containsAll containsKey get getOrDefault indexOf isEmpty size stream";
    private static final String STREAM =
            "of filter map mapTo* flatMap *Match count distinct limit skip sum min max average boxed findFirst";
    private static final String OPTIONAL = "isPresent isEmpty orElse get* map filter";

    private static final Map<String, String> MEMBERS = Map.ofEntries(
            Map.entry("dev.belfry.rules.java.Row", "text number decimal bool instant json isNull"),
            Map.entry("java.lang.Object", "<init> equals getClass"),
            Map.entry(
                    "java.lang.String",
                    VALUE + "charAt chars codePoint* compareToIgnoreCase concat contains endsWith"
                            + " equalsIgnoreCase hashCode indexOf isBlank isEmpty lastIndexOf length lines matches replace"
                            + " replaceAll replaceFirst split startsWith strip stripLeading stripTrailing substring"
                            + " toLowerCase toUpperCase trim valueOf"),
            Map.entry("java.lang.StringBuilder", "<init> append toString"),
            Map.entry("java.lang.Character", VALUE + "is* toLowerCase toUpperCase valueOf charValue"),
            Map.entry("java.lang.Boolean", VALUE + "parseBoolean valueOf booleanValue TRUE FALSE"),
            Map.entry("java.lang.Integer", NUMBER),
            Map.entry("java.lang.Long", NUMBER),
            Map.entry("java.lang.Double", NUMBER + "isNaN isFinite isInfinite"),
            Map.entry(
                    "java.lang.Math",
                    "abs ceil exp floor* hypot log* max min pow rint round signum sqrt *Exact sin cos tan"),
            Map.entry(
                    "java.math.BigDecimal",
                    NUMBER + "<init> ZERO ONE TEN abs add divide max min multiply negate"
                            + " precision remainder scale setScale signum stripTrailingZeros subtract toPlainString"),
            Map.entry("java.math.MathContext", "DECIMAL*"),
            Map.entry("java.math.RoundingMode", "UP DOWN CEILING FLOOR HALF_*"),
            Map.entry("java.time.Instant", TIME + "EPOCH"),
            Map.entry("java.time.Duration", TIME + "ZERO abs between dividedBy multipliedBy negated"),
            Map.entry("java.time.LocalDate", TIME + "lengthOfMonth"),
            Map.entry("java.time.LocalTime", TIME + "MIDNIGHT NOON"),
            Map.entry("java.time.LocalDateTime", TIME),
            Map.entry("java.time.OffsetDateTime", TIME),
            Map.entry("java.time.ZonedDateTime", TIME),
            Map.entry("java.time.DayOfWeek", VALUE + "*DAY getValue name"),
            Map.entry("java.time.Month", VALUE + "*ARY MARCH APRIL MAY JUNE JULY AUGUST *BER getValue name"),
            Map.entry("java.time.ZoneId", "of"),
            Map.entry("java.time.ZoneOffset", "UTC of ofHours"),
            Map.entry("java.time.temporal.ChronoUnit", "MILLIS SECONDS MINUTES HOURS DAYS WEEKS MONTHS YEARS between"),
            Map.entry("java.util.Arrays", "asList stream"),
            Map.entry("java.util.List", COLLECTION),
            Map.entry("java.util.Set", COLLECTION),
            Map.entry("java.util.Map", COLLECTION),
            Map.entry("java.util.Locale", "ROOT ENGLISH US"),
            Map.entry("java.util.Objects", "equals isNull nonNull requireNonNull"),
            Map.entry("java.util.Optional", OPTIONAL),
            Map.entry("java.util.OptionalInt", OPTIONAL),
            Map.entry("java.util.OptionalLong", OPTIONAL),
            Map.entry("java.util.OptionalDouble", OPTIONAL),
            Map.entry("java.util.regex.Pattern", "compile matcher matches quote"),
            Map.entry("java.util.regex.Matcher", "find lookingAt matches"),
            Map.entry("java.util.stream.Stream", STREAM),
            Map.entry("java.util.stream.IntStream", STREAM),
            Map.entry("java.util.stream.LongStream", STREAM),
            Map.entry("java.util.stream.DoubleStream", STREAM));

    private AllowList() {}

    static void require(String owner, String member) {
        String type = owner.replace('/', '.');
        if (!Globs.anyMatches(List.of(MEMBERS.getOrDefault(type, "").split(" ", -1)), member)) {
            String name = member.equals("<init>") ? "new " + type : type + "." + member;
            throw refusal("use " + name + (member.equals("now") ? " (the variable `now` is the evaluation time)" : ""));
        }
    }

    static PredicateException refusal(String deed) {
        return new PredicateException("a Java expression may not " + deed + "; a plugin class may");
    }
}
