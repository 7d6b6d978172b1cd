package dev.belfry.engine.interfaces.cli.frame;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class TextTableTest {
    @Test
    void alignsTextLeftAndNumbersRightAndDropsAnEmptyColumn() {
        AlignedTable table = new AlignedTable("KEY", "NOTE", "VALUE", "STATUS")
                .row("東京", null, new BigDecimal("1E+3"), "ok")
                .row("zürich", "", 7, null);

        assertThat(table.lines()).containsExactly("KEY     VALUE  STATUS", "東京     1000  ok", "zürich      7");
    }

    @Test
    void dataCannotCommandTheTerminal() {
        assertThat(new AlignedTable("KEY").row("a\u001b[2J\r\nb\u009b").lines())
                .containsExactly("KEY", "a\uFFFD[2J  b\uFFFD");
    }
}
