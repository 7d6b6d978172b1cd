package dev.belfry.rules.read.config;

import static dev.belfry.rules.yaml.Types.TEXT;
import static dev.belfry.rules.yaml.Types.keyword;

import dev.belfry.rules.config.LinePattern;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.config.SourceConfig.FileTable;
import dev.belfry.rules.environment.Addresses;
import dev.belfry.rules.environment.Environment;
import dev.belfry.rules.yaml.Field;
import dev.belfry.rules.yaml.Fields;
import dev.belfry.rules.yaml.Shape;
import dev.belfry.rules.yaml.Type;
import java.util.List;
import java.util.Map;

/** Reads the {@code tables} and the {@code s3} of a DuckDB source. */
final class FileTableReader {
    private static final Type<String> LOCATION = TEXT.where(
            path -> !path.matches("\\w+://.*") || path.matches("s3://[\\w.-]+/.*[^/]"),
            "an address must read s3://BUCKET/KEY, and the key may be a glob, as in s3://logs/events/**/*.json.gz");

    private static final Shape KEYS = new Shape();
    private static final Field<String> PATH = KEYS.required("path", LOCATION, "a path, a glob or an s3:// address");
    private static final Field<FileTable.Format> FORMAT =
            KEYS.optional("format", keyword(FileTable.Format.class), "how the lines of a log are written");
    private static final Field<LinePattern> PATTERN = KEYS.optional(
            "pattern", TEXT.map(LinePattern::parse), "a regular expression with a named group for each column");
    private static final Field<String> DATE_FORMAT =
            KEYS.optional("date_format", TEXT, "how dates are written, such as %d/%m/%Y %H:%M");
    private static final Field<String> DECIMAL =
            KEYS.optional("decimal", keyword(List.of(".", ",")), "the decimal separator");
    private static final Field<Map<String, String>> COLUMN_TYPES =
            KEYS.optional("types", TEXT.byName(), "column names and their DuckDB types");

    static final Type<FileTable> TABLE =
            LOCATION.map(FileTable::of).orMap(KEYS.type().map(FileTableReader::table));

    static final Shape S3 = new Shape();
    private static final Field<String> REGION = S3.optional("region", TEXT, "the bucket's region, such as eu-west-1");
    private static final Field<String> ENDPOINT =
            S3.optional("endpoint", Addresses.URL, "the address of a server other than Amazon's");
    private static final Field<String> KEY_ID =
            S3.optional("access_key_id", TEXT, "without it, the AWS SDK finds its own credentials");
    private static final Field<String> SECRET_KEY =
            S3.optional("secret_access_key", TEXT, "the secret of access_key_id");

    private FileTableReader() {}

    static SourceConfig.S3 s3(Fields s3, Environment environment) {
        s3.bothOrNeither(KEY_ID, SECRET_KEY);
        return new SourceConfig.S3(
                s3.get(REGION), s3.get(ENDPOINT), s3.get(KEY_ID), environment.secretIfAny(s3.get(SECRET_KEY)));
    }

    private static FileTable table(Fields table) {
        if (table.has(FORMAT)) {
            table.oneOf(FORMAT, PATTERN);
        }
        return new FileTable(
                table.need(PATH),
                table.get(FORMAT),
                table.get(PATTERN),
                table.get(DATE_FORMAT),
                table.get(DECIMAL),
                table.or(COLUMN_TYPES, Map.of()));
    }
}
