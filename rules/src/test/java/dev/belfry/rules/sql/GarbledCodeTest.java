package dev.belfry.rules.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.rules.java.JavaVariables;
import dev.belfry.rules.text.Variables;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Whatever an author types, each step that reads code gives a result or a worded refusal. */
class GarbledCodeTest {
    private static final List<String> PIECES = List.of("""
            select with show from join by as into update set delete for procedure identifier and or case when is \
            between distinct count sum nullif now u e a 1 1.5 account_usage.x system$x é😀 ( ( ) ) [ ] { } , . : ; & = < \
            > + - * / ' ' " " ` ''' $ $$ $a$ \\ \\u -- // # /* */ ${ ${v} ${v} ${V:number} ${v:identifier} ${v:x} ${w} \
            ${now} '${v}' '${window_start}'""".split(" "));

    @Property(seed = "1", tries = 3000)
    void codeIsReadOrRefusedWithACause(@ForAll Syntax syntax, @ForAll Random random) {
        String code = text(random, 12);
        Map<String, String> values = Collections.singletonMap("v", random.nextInt(10) == 0 ? null : text(random, 2));

        Stream.<Runnable>of(
                        () -> assertThat(Lexer.tokens(syntax, code).stream()
                                        .map(Token::text)
                                        .collect(Collectors.joining()))
                                .isEqualTo(code),
                        () -> AuthorSql.fragment(syntax, code),
                        () -> AuthorSql.query(syntax, code),
                        () -> Pitfalls.valueInPlaceOfName(Tokens.of(syntax, code)),
                        () -> Tokens.of(syntax, code).unwrapped(),
                        () -> AccountUsage.lag(code),
                        () -> Names.column(syntax, code),
                        () -> Names.table(syntax, code, values),
                        () -> SqlVariables.fill(syntax, code, values),
                        () -> SqlVariables.fillTimes(syntax, code, "a", "b", "c"),
                        () -> JavaVariables.fill(code, values),
                        () -> Variables.fill(code, values::get))
                .forEach(GarbledCodeTest::givesOrRefuses);
    }

    private static void givesOrRefuses(Runnable step) {
        try {
            step.run();
        } catch (IllegalArgumentException e) {
            assertThat(e).isExactlyInstanceOf(IllegalArgumentException.class);
            assertThat(e.getMessage()).isNotBlank().doesNotContain("Illegal");
        }
    }

    private static String text(Random random, int most) {
        return random.ints(random.nextInt(most + 1), 0, PIECES.size())
                .mapToObj(i -> PIECES.get(i) + List.of("", "", " ", " ", "\n").get(random.nextInt(5)))
                .collect(Collectors.joining());
    }
}
