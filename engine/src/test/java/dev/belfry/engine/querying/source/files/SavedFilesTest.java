package dev.belfry.engine.querying.source.files;

import static dev.belfry.engine.querying.source.TestSources.assertFails;
import static dev.belfry.engine.querying.source.TestSources.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.engine.querying.source.Column;
import dev.belfry.engine.querying.source.SourceException.Kind;
import dev.belfry.engine.querying.source.files.text.Lines;
import dev.belfry.rules.config.SourceConfig.FileTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them give the clean file's rows, or a message that names the cause. */
class SavedFilesTest extends FileSourceFixture {
    private static final String CLEAN = """
            job,ended,seconds
            load,2024-03-01 14:05:00,1.5
            sync,2024-03-13 00:30:00,1200.25
            """;
    private static final String JSON = """
            {"job": "load", "ended": "2024-03-01T14:05:00", "seconds": 1.5}
            {"seconds": 1200.25, "job": "sync", "ended": "2024-03-13 00:30:00"}
            """;

    static Stream<String> variants() {
        return Stream.of(
                CLEAN,
                CLEAN.strip(),
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.replace("1.5\n", "1.5\r\n"),
                CLEAN.replace(',', '\t'),
                CLEAN.replace(',', '|'),
                CLEAN.replace(",", " , "),
                CLEAN.replace("\n", ",\n"),
                CLEAN.replaceAll("[^,\n]+", "\"$0\""),
                CLEAN.replace(',', ';').replace('.', ','),
                "sep=;\n" + CLEAN.replace(',', ';').replace('.', ',').replace("1200", "1.200"),
                CLEAN.replace("1200.25", "\"1,200.25\""),
                CLEAN.replace("job,ended", " JOB ,Ended"),
                "\n" + CLEAN.replace("1.5\n", "1.5\n\n,,\n  \n\"\",\"\",\"\"\n") + "\n\n",
                "Job runs\n" + CLEAN,
                "Job runs,,\nExported 2024-03-14, 09:00\n\n" + CLEAN,
                CLEAN.replace("sync", "job,ended,seconds\nsync"),
                CLEAN.replace("sync", "Job,Ended,Seconds\nsync"),
                CLEAN + "Total,,1201.75\n\n",
                CLEAN + "Total,2,1201.75\n",
                CLEAN + "All jobs,Total,\"1,202\"\n",
                CLEAN.replace(',', ';').replace('.', ',') + "Sum;-;1.201,75\n",
                CLEAN.replace(" ", "\u00A0").replace("load", "load\u00A0").replace("1200", "1\u202F200"),
                CLEAN.replace(',', ';').replace('.', ',') + ";\"Grand Total:\";1.201,75",
                CLEAN + "copy,2024-03-1",
                CLEAN + "copy,2024-03-14 00:00:00,\"1",
                JSON,
                "\uFEFF" + JSON.replace("\n", "\r\n\r\n"),
                JSON.strip(),
                JSON.replace("1.5}", "1.5,}"),
                JSON.replace("\"job\": \"sync\"", "\"Job\": \"sync\"").replace("1.5", "\"1.5\""),
                JSON + "{\"job\": \"copy\", \"detail\": {\"a\": 1}");
    }

    @ParameterizedTest
    @MethodSource("variants")
    void aVariantGivesTheCleanRows(String text) throws IOException {
        open(text);
        assertThat(lines(source, "SELECT job, ended, seconds + 0 FROM runs"))
                .containsExactly("load|2024-03-01T14:05:00|1.5", "sync|2024-03-13T00:30:00|1200.25");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            01/03/2024 14:05          | 13/03/2024 0:30           | 2024-03-01T14:05:00  | 2024-03-13T00:30:00
            3/1/2024 2:05:00 PM       | 3/13/2024 12:30:00 AM     | 2024-03-01T14:05:00  | 2024-03-13T00:30:00
            01.03.2024                | 13.03.2024                | 2024-03-01           | 2024-03-13
            2024/03/01 14:05:00,25    | 2024-03-13                | 2024-03-01T14:05:00.25 | 2024-03-13T00:00:00
            01-MAR-2024               | 13 March 2024             | 2024-03-01           | 2024-03-13
            Mar 1, 2024 2:05 pm       | March 13, 2024, 12:30 PM  | 2024-03-01T14:05:00  | 2024-03-13T12:30:00
            2024-03-01T16:05:00+02:00 | 2024-03-13T00:30:00Z      | 2024-03-01T14:05:00Z | 2024-03-13T00:30:00Z
            2024-03-01 09:05:00 -0500 | 2024-03-13 00:30 UTC      | 2024-03-01T14:05:00Z | 2024-03-13T00:30:00Z
            Fri, 01 Mar 2024 14:05:00 GMT | N/A                   | 2024-03-01T14:05:00Z | null
            """)
    void timesAreReadInOtherSpellings(String first, String second, String firstRead, String secondRead)
            throws IOException {
        open("job;ended\nload;" + first + "\nsync;" + second + "\n");
        assertThat(lines(source, "SELECT ended FROM runs")).containsExactly(firstRead, secondRead);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            01/03/2024           | 02/03/2024          | day first or month first
            13/03/2024           | 03/14/2024          | is not a time written like the others
            01/03/24             | 13/03/24            | date_format
            2024-03-01           | 2024-02-30          | "2024-02-30" in
            2024-03-01T10:00:00Z | 2024-03-01T10:00:00 | `types`
            1.234                | 2.500               | `decimal`
            1,234                | 2,500               | `decimal`
            """)
    void aDoubtfulColumnFailsOnlyThoseWhoReadIt(String first, String second, String words) throws IOException {
        open("job;doubtful\nload;" + first + "\nsync;" + second + "\n");
        assertFails(
                () -> lines(source, "SELECT max(doubtful) FROM runs"),
                Kind.STATEMENT,
                "table runs",
                "column doubtful",
                words);
        assertThat(lines(source, "SELECT job FROM runs")).containsExactly("load", "sync");
    }

    @Test
    void theTablesOptionsSettleEveryDoubt() throws IOException {
        open(
                "ended;day;size;version;seen\n01/03/24 14:05;02/03/2024;1.234;1.10;2024-03-01 10:00\n02/03/24 00:30;03/03/2024;2,500;1.1;2024-03-01T10:00:00+01:00\n",
                "%d/%m/%y %H:%M",
                ",",
                Map.of("Version", "VARCHAR", "seen", "TIMESTAMPTZ"));
        assertThat(lines(source, "SELECT * FROM runs"))
                .containsExactly(
                        "2024-03-01T14:05:00|2024-03-02|1234|1.10|2024-03-01T10:00:00Z",
                        "2024-03-02T00:30:00|2024-03-03|2.5|1.1|2024-03-01T09:00:00Z");
    }

    @Test
    void theOrderOfDayAndMonthIsNotCarriedOverToANewFile() throws IOException {
        open("job,day\nload,13/03/2024\n");
        assertThat(lines(source, "SELECT day FROM runs")).containsExactly("2024-03-13");
        write("runs.txt", "job,day\nloads,03/04/2024\n");
        assertFails(() -> lines(source, "SELECT day FROM runs"), Kind.STATEMENT, "date_format");
    }

    @Test
    void aPointIsDoubtfulBesideDecimalCommas() throws IOException {
        open("seconds\trows\n1,5\t1.234\n");
        assertThat(lines(source, "SELECT seconds FROM runs")).containsExactly("1.5");
        assertFails(() -> lines(source, "SELECT rows FROM runs"), Kind.STATEMENT, "`decimal`");
    }

    @Test
    void aCorrectedFileGetsItsTypesAnew() throws IOException {
        open("job,seconds\nload,12 s\n");
        assertFails(() -> lines(source, "SELECT avg(seconds) FROM runs"), Kind.STATEMENT, "VARCHAR");
        write("runs.txt", "job,seconds\nload,12\n");
        assertThat(lines(source, "SELECT avg(seconds) FROM runs")).containsExactly("12");
    }

    @Test
    void aValueThatIsNotOfItsDeclaredTypeIsNamed() throws IOException {
        open("n,code\n1,007\nmany,008\n", null, null, Map.of("n", "INTEGER", "code", "INTEGER"));
        assertFails(() -> lines(source, "SELECT n FROM runs"), Kind.STATEMENT, "INTEGER", "\"many\"");
        assertThat(lines(source, "SELECT code FROM runs")).containsExactly("7", "8");
    }

    @Test
    void codesStayAsTheyAreWritten() throws IOException {
        open("tenant,id,country,flag\n007,12345678901234567890123,NA,t\n7,12345678901234567890124,NO,f\n");
        assertThat(lines(source, "SELECT * FROM runs"))
                .containsExactly("007|12345678901234567890123|NA|t", "7|12345678901234567890124|NO|f");
    }

    @Test
    void fractionsAddUpExactly() throws IOException {
        open("amount\n0.1\n0.2\n");
        assertThat(lines(source, "SELECT sum(amount) FROM runs")).containsExactly("0.3");
    }

    @Test
    void aLateValueWidensTheTypeOrIsNamed() throws IOException {
        open("a,b,c\n" + "1,1,1\n".repeat(30_000) + "0.5,oops,NULL\n");
        assertThat(lines(source, "SELECT count(*), sum(a), count(c) FROM runs")).containsExactly("30001|30000.5|30000");
        assertFails(
                () -> lines(source, "SELECT avg(b) FROM runs"),
                Kind.STATEMENT,
                "column b is text because \"oops\" in",
                "runs.txt");
    }

    @Test
    void quotedValuesKeepTheirSeparatorsAndLines() throws IOException {
        open("job,error\nload,\"a, \"\"b\"\"\n,\n\nc\"\nsync,5\" disk");
        assertThat(lines(source, "SELECT error FROM runs")).containsExactly("a, \"b\"\n,\n\nc", "5\" disk");
    }

    @Test
    void aQuoteWithinABareCellHidesNoneOfTheLinesAfterIt() throws IOException {
        open("job,error\nload,5\" disk\njob,error\nsync,\"a\n,\nb\"\ncop");
        assertThat(lines(source, "SELECT error FROM runs")).containsExactly("5\" disk", "a\n,\nb");
    }

    @Test
    void numbersInJsonStringsNameTheFix() throws IOException {
        open("{\"job\": \"load\", \"seconds\": \"12.5\"}\n");
        for (String sql :
                List.of("SELECT job, sum(seconds) FROM runs GROUP BY job", "SELECT job FROM runs WHERE seconds > 5")) {
            assertFails(() -> lines(source, sql), Kind.STATEMENT, "in quotes", "{seconds: DOUBLE}");
        }
    }

    @Test
    void numbersInJsonStringsAreReadAsTheirDeclaredType() throws IOException {
        open("{\"seconds\": \"12.5\"}\n{\"seconds\": \"9\"}\n", null, null, Map.of("seconds", "DOUBLE"));
        assertThat(lines(source, "SELECT max(seconds) FROM runs")).containsExactly("12.5");
    }

    @Test
    void anAccentInAJsonEscapeIsComposedToo() throws IOException {
        open("{\"job\": \"cafe\\u0301\"}\n");
        assertThat(lines(source, "SELECT job FROM runs")).containsExactly("caf\u00e9");
    }

    @Test
    void aTableHasAtMostAThousandColumns() throws IOException {
        open(IntStream.rangeClosed(0, 1_000)
                .mapToObj("{\"key%d\": 1}\n"::formatted)
                .collect(Collectors.joining()));
        assertFails(() -> lines(source, "SELECT count(*) FROM runs"), Kind.STATEMENT, "1,000 columns");
    }

    @Test
    void aHalfWrittenLineCountsOnceItIsComplete() throws IOException {
        open(CLEAN + "copy,2024-");
        assertThat(lines(source, "SELECT count(*) FROM runs")).containsExactly("2");
        Files.writeString(home.resolve("runs.txt"), "03-14 00:00:00,3\n", StandardOpenOption.APPEND);
        assertThat(lines(source, "SELECT count(*) FROM runs")).containsExactly("3");
    }

    @Test
    void jsonKeepsItsStringsAndItsNesting() throws IOException {
        open("{\"version\": \"1.10\", \"ok\": true, \"a/b\": {\"code\": 7}}\n{\"ok\": false, \"late\": [1]}\n");
        assertThat(lines(source, "SELECT version, NOT ok, \"a/b\" ->> 'code', late FROM runs"))
                .containsExactly("1.10|false|7|null", "null|true|null|[1]");
    }

    @Test
    void aHeaderAloneIsATableWithoutRows() throws IOException {
        open("job,ended,seconds\n");
        assertThat(source.query("SELECT * FROM runs", 0, row -> {})).allMatch(Column::isUntyped);
        assertThat(
                        lines(
                                source,
                                "SELECT count(*), avg(seconds), max(ended) FROM runs WHERE job = 'load' AND ended > TIMESTAMP '2024-03-01'"))
                .containsExactly("0|null|null");
        write("runs.txt", CLEAN);
        assertThat(lines(source, "SELECT max(ended) FROM runs")).containsExactly("2024-03-13T00:30:00");
    }

    @Test
    void anEmptyFileHasTheColumnsOfItsTypes() throws IOException {
        open("", null, null, Map.of("ended", "TIMESTAMP"));
        assertThat(source.query("SELECT * FROM runs", 0, row -> {}))
                .containsExactly(new Column("ended", "TIMESTAMP", Column.Kind.WALL_CLOCK));
    }

    @Test
    void aTypeForAColumnThatTheHeaderLacksIsAMistake() throws IOException {
        open(CLEAN, null, null, Map.of("endde", "TIMESTAMP"));
        assertFails(() -> lines(source, "SELECT * FROM runs"), Kind.STATEMENT, "endde", "header");
    }

    static Stream<List<String>> unreadable() {
        return Stream.of(
                List.of("", "is empty"),
                List.of(CLEAN.replace("job,ended,seconds\n", ""), "add a header"),
                List.of(CLEAN.replace("seconds", "Job"), "twice"),
                List.of(CLEAN + "copy\n".repeat(3), "most of its lines", "line 6 of", "fewer cells"),
                List.of("a\n" + "x".repeat(Lines.MAX_LENGTH + 1), "2,000,000"));
    }

    static Stream<List<String>> withOneMisfit() {
        return Stream.of(
                List.of(CLEAN + "copy,2024-03-14\n", "line 4 of", "fewer cells"),
                List.of("Title\n\n" + CLEAN + "copy,2024-03-14,1,5\n", "line 6 of", "more cells"),
                List.of(CLEAN.replace("load", "copy,\"2024\nload"), "line 2 of", "quote"),
                List.of(CLEAN.replace("load", "copy,\"2024\nload").replace("sync", "\"sync\""), "line 2 of", "quote"),
                List.of("{\"job\": \"copy\", \"seconds\": 1.\n" + JSON, "line 1 of", "not a JSON object"),
                List.of("\n\n" + JSON + "{\"job\": copy}\n", "line 5 of", "not a JSON object"),
                List.of(JSON + "{\"other\": 1} {}\n", "line 3 of", "not a JSON object"),
                List.of("Starting up\n" + JSON, "line 1 of", "not a JSON object"),
                List.of(JSON + "x".repeat(4 * Lines.MAX_LENGTH) + "\n", "line 3 of", "2,000,000"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("withOneMisfit")
    void aLineThatDoesNotFitIsLeftOutAndNamed(List<String> textAndWords) throws IOException {
        open(textAndWords.get(0));
        assertThat(lines(source, "SELECT job, seconds FROM runs")).containsExactly("load|1.5", "sync|1200.25");
        assertThat(warnings()).contains("1 line", "runs.txt").contains(textAndWords.subList(1, 3));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("unreadable")
    void aFileThatCannotBeReadWholeNamesItselfAndTheCause(List<String> textAndWords) throws IOException {
        open(textAndWords.get(0));
        String[] words = Stream.concat(
                        Stream.of("table runs", "runs.txt"),
                        textAndWords.stream().skip(1))
                .toArray(String[]::new);
        assertFails(() -> lines(source, "SELECT count(*) FROM runs"), Kind.STATEMENT, words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "job,ended,n\ntotal,2024-03-01,\n",
                "job,n\ntotal,5\n",
                "job,n\nload,6\nsync,1\ntotal,5\n",
                "job,n,m\ntotal,5,\nload,6,\n"
            })
    void aJobThatIsCalledTotalStaysARow(String text) throws IOException {
        open(text);
        assertThat(lines(source, "SELECT count(*) FROM runs WHERE job = 'total'"))
                .containsExactly("1");
    }

    @Test
    void anAccentIsTheSameHoweverItIsStored() throws IOException {
        open("job,n\ncaf\u00e9,1\ncafe\u0301,2\n");
        assertThat(lines(source, "SELECT job, count(*) FROM runs GROUP BY job")).containsExactly("caf\u00e9|2");
    }

    @Test
    void anotherEncodingIsRefusedWithTheFix() throws IOException {
        open("");
        Files.writeString(home.resolve("runs.txt"), CLEAN, StandardCharsets.UTF_16);
        assertFails(() -> lines(source, "SELECT * FROM runs"), Kind.STATEMENT, "save it as UTF-8");
    }

    private void open(String text) throws IOException {
        open(text, null, null, Map.of());
    }

    private void open(String text, String dateFormat, String decimal, Map<String, String> types) throws IOException {
        open(
                Map.of(
                        "runs",
                        new FileTable(write("runs.txt", text).toString(), null, null, dateFormat, decimal, types)),
                "");
    }
}
