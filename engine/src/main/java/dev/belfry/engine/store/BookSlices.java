package dev.belfry.engine.store;

import dev.belfry.engine.alert.Alert;
import dev.belfry.engine.alert.Book;
import dev.belfry.engine.alert.Incident;
import dev.belfry.engine.alert.Shelf;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Books as they are stored. A monitor may have 100,000 open alerts, which are too many for one document, and an
 * acknowledgement should rewrite only a few of them. The first slice has the book's name, and the next is NAME#1.
 */
record BookSlices(Shelf<String, Book> books, Shelf<String, Book> slices) {
    private static final int SIZE = 100;

    /** Carries the changes of the books over to their slices. */
    void cut() {
        books.draft().forEach((name, changed) -> {
            Book book = changed.orElse(Book.EMPTY);
            int longest = Math.max(book.alerts().size(), book.incidents().size());
            int number = 0;
            for (; number * SIZE < longest; number++) {
                slices.put(
                        idOf(name, number),
                        new Book(
                                part(book.alerts(), number),
                                part(book.incidents(), number),
                                number == 0 ? book.wakeAt() : null));
            }
            for (; slices.get(idOf(name, number)) != null; number++) {
                slices.remove(idOf(name, number));
            }
        });
    }

    /** Carries the changes of the slices over to their books. */
    void join() {
        slices.draft().keySet().stream()
                .map(id -> id.split("#", 2)[0])
                .collect(Collectors.toSet())
                .forEach(this::join);
    }

    private void join(String name) {
        Book first = slices.get(name);
        if (first == null) {
            books.remove(name);
            return;
        }
        List<Alert> alerts = new ArrayList<>();
        List<Incident> incidents = new ArrayList<>();
        for (int number = 0; slices.get(idOf(name, number)) != null; number++) {
            Book slice = Objects.requireNonNull(slices.get(idOf(name, number)));
            alerts.addAll(slice.alerts());
            incidents.addAll(slice.incidents());
        }
        books.put(name, new Book(alerts, incidents, first.wakeAt()));
    }

    private static String idOf(String name, int number) {
        return number == 0 ? name : name + "#" + number;
    }

    private static <T> List<T> part(List<T> all, int number) {
        return List.copyOf(all.subList(Math.min(all.size(), number * SIZE), Math.min(all.size(), (number + 1) * SIZE)));
    }
}
