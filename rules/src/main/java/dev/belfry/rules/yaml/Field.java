package dev.belfry.rules.yaml;

/** A key of a {@link Shape}. */
public record Field<T>(String name, Type<T> type, String help, boolean required) {
    public static <T> Field<T> optional(String name, Type<T> type, String help) {
        return new Field<>(name, type, help, false);
    }

    @Override
    public String toString() {
        return "\"" + name + "\"";
    }
}
