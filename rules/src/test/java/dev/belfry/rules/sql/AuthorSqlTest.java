package dev.belfry.rules.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuthorSqlTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '~', textBlock = """
            POSTGRES | select ';', "a;)", $x$;$x$, E'\\';' from t
            POSTGRES | (select max(update), t.delete, insert from t)
            SNOWFLAKE | show tasks in account
            SNOWFLAKE | with a as (select $1, v:into from t) select 'it\\'s' from a
            SNOWFLAKE | select system$pipe_status('p') from identifier('t')
            POSTGRES | select dblink, 'pg_read_file(' from pg_catalog.pg_replication_slots, pg_stat_statements
            MYSQL | select `a;`, 1--1 from t
            TRINO | select t.query from table(exclude_columns(table(select (a), query from t), descriptor(a))) t
            """)
    void acceptsAStatementThatOnlyReads(Syntax syntax, String sql) {
        assertThat(AuthorSql.query(syntax, "/* why; */ " + sql + "; -- done")).isEqualTo(sql);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '~', textBlock = """
            POSTGRES | with gone as (delete from t returning *) select * from gone | cannot use DELETE
            POSTGRES | with a as (select 1) update t set x = 1 | cannot use UPDATE
            POSTGRES | select * into copy from t | cannot use INTO
            POSTGRES | select * from t for update | cannot use UPDATE
            POSTGRES | select 'a\\'; select ' | never closed
            POSTGRES | select 1 /* /* */ | never closed
            POSTGRES | show all | must start with SELECT
            DUCKDB | select E'a' 'b' | join them
            SNOWFLAKE | show tasks ->> drop table t | only one statement
            SNOWFLAKE | with p as procedure() returns int language sql as $$ 1 $$ call p() | cannot use PROCEDURE
            SNOWFLAKE | select system$cancel_all_queries(1) | can only read
            SNOWFLAKE | select "SYSTEM$TRIGGER_LISTING_REFRESH"('a', 'b') | can only read
            SNOWFLAKE | select identifier('system$abort_session')(1) | write names as they are
            SNOWFLAKE | select * from table(to_query('select 1')) | cannot call to_query
            SNOWFLAKE | select ids.nextval | cannot call nextval
            POSTGRES | select pg_catalog."pg_read_file" ('notes') | cannot call pg_read_file
            POSTGRES | select ('notes'::text).pg_read_file | cannot call pg_read_file
            POSTGRES | select U&"pg_read_fil\\0065"('notes') | write names as they are
            POSTGRES | select * from pg_logical_slot_get_changes('slot', null, null) | cannot call
            POSTGRES | select pg_advisory_lock(1) | cannot call
            POSTGRES | select query_to_xml('select 1', true, true, '') | cannot call
            MYSQL | select LOAD_FILE('notes') | cannot call LOAD_FILE
            MYSQL | select sys_exec('true') | cannot call sys_exec
            TRINO | select * from table(shop.system."query"('delete from t')) | cannot call query
            TRINO | select * from table(any_new_function('x')) | cannot call any_new_function
            MYSQL | select 1 --/**/1 | put a space after
            MYSQL | ${first} from t | not with a variable
            """)
    void refusesAnyOther(Syntax syntax, String sql, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AuthorSql.query(syntax, sql))
                .withMessageContaining(message);
    }

    @Test
    void parenthesesNestAtMost500Deep() {
        String deepest = "(".repeat(500) + "1" + ")".repeat(500);

        assertThat(AuthorSql.fragment(Syntax.POSTGRES, deepest)).isEqualTo(deepest);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AuthorSql.fragment(Syntax.POSTGRES, "(" + deepest + ")"))
                .withMessageContaining("more than 500 deep");
    }

    @Test
    void namesAreFoldedAndQuotedButExpressionsAreNot() {
        assertThat(Names.column(Syntax.SNOWFLAKE, "values")).isEqualTo("\"VALUES\"");
        assertThat(Names.column(Syntax.MYSQL, "\"mixedCase\"")).isEqualTo("`mixedCase`");
        assertThat(Names.column(Syntax.POSTGRES, "lower(Name)")).isEqualTo("lower(Name)");
        assertThat(Names.table(Syntax.POSTGRES, "Ops.\"Job.Runs\"")).isEqualTo("\"ops\".\"Job.Runs\"");
        assertThat(Names.table(Syntax.BIGQUERY, "my-project.ops.runs")).isEqualTo("`my-project`.`ops`.`runs`");
    }
}
