package dev.belfry.engine.querying.criteria;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class SpanTest {
    private static final Instant ONE = Instant.ofEpochSecond(1);
    private static final Instant TWO = Instant.ofEpochSecond(2);
    private static final Instant THREE = Instant.ofEpochSecond(3);

    @Test
    void aHullIsUnboundedOnlyWhereEitherSpanIs() {
        Span early = new Span(ONE, TWO);

        assertThat(early.hull(new Span(TWO, THREE))).isEqualTo(new Span(ONE, THREE));
        assertThat(early.hull(Span.ALL)).isEqualTo(Span.ALL);
        assertThat(new Span(null, THREE).hull(early)).isEqualTo(new Span(null, THREE));
    }
}
