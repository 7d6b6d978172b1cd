package dev.belfry.engine.querying.plan.sql;

import dev.belfry.rules.sql.Token;
import dev.belfry.rules.sql.Tokens;
import java.util.Set;
import java.util.stream.IntStream;

/** The common functions whose result depends on their arguments alone. Any other may be a user's, and read a table. */
final class BuiltInFunctions {
    /** Keywords and types, which a parenthesis may follow too. */
    private static final String KEYWORDS = """
            and or not in is like ilike rlike regexp to between case when then else any all some distinct from as for by
            filter where over group zone interval array row struct numeric decimal number char varchar varying""";

    private static final String AGGREGATES = """
            count count_if countif sum avg min max min_by max_by median mode any_value stddev stddev_pop stddev_samp
            variance var_pop var_samp corr percentile_cont percentile_disc approx_percentile approx_quantiles
            approx_count_distinct approx_distinct bool_and bool_or every booland_agg boolor_agg logical_and logical_or""";

    private static final String VALUES = """
            cast try_cast safe_cast convert coalesce nullif ifnull nvl nvl2 zeroifnull if iff decode greatest least abs sign
            round floor ceil ceiling trunc truncate mod div div0 safe_divide power pow sqrt exp ln log log10 width_bucket
            to_number to_decimal to_double to_boolean try_to_number try_to_decimal try_to_double hash md5""";

    private static final String TEXT = """
            lower upper initcap length len char_length octet_length trim ltrim rtrim btrim lpad rpad left right substr
            substring concat concat_ws replace translate split split_part position strpos charindex instr contains
            starts_with startswith ends_with endswith regexp_like regexp_match regexp_matches regexp_contains regexp_replace
            regexp_extract regexp_substr to_char to_varchar format""";

    private static final String TIMES = """
            date time timestamp timestamptz datetime extract date_part date_trunc timestamp_trunc datetime_trunc date_bin
            year quarter month week day dayofweek hour minute second epoch epoch_ms dateadd date_add date_sub timestampadd
            timestamp_add timestamp_sub datediff date_diff timediff timestampdiff timestamp_diff to_date to_timestamp
            to_timestamp_ntz to_timestamp_ltz to_timestamp_tz try_to_date try_to_timestamp from_unixtime to_unixtime
            timestamp_seconds timestamp_millis timestamp_micros unix_seconds unix_millis make_date make_interval timezone
            convert_timezone""";

    private static final String NESTED = """
            parse_json try_parse_json get get_path json_value json_query json_extract json_extract_scalar json_extract_string
            json_extract_path_text jsonb_extract_path_text json_typeof jsonb_typeof typeof json_array_length
            jsonb_array_length array_length array_size array_contains cardinality element_at""";

    private static final Set<String> NAMES = Set.of(
            String.join(" ", KEYWORDS, AGGREGATES, VALUES, TEXT, TIMES, NESTED).split("\\s+", -1));

    private BuiltInFunctions() {}

    /** A name in quotes or after a schema is not taken for a built-in one. */
    static boolean areAllThatIsCalled(Tokens code) {
        return IntStream.range(0, code.size())
                .filter(i -> code.is(i + 1, "(") && code.get(i).kind() != Token.Kind.SYMBOL)
                .allMatch(i -> NAMES.contains(code.lower(i)) && !code.is(i - 1, "."));
    }
}
