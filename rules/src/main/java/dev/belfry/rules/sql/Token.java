package dev.belfry.rules.sql;

/** A piece of SQL. The pieces of a statement, joined, are that statement. */
public record Token(Kind kind, String text) {
    public enum Kind {
        WORD,
        STRING,
        QUOTED_NAME,
        VARIABLE,
        COMMENT,
        SPACE,
        SYMBOL
    }

    public boolean is(String wordOrSymbol) {
        return text.equalsIgnoreCase(wordOrSymbol);
    }

    /** A name without the quotes around it. */
    public String unquoted() {
        return kind == Kind.QUOTED_NAME ? text.substring(1, text.length() - 1) : text;
    }

    public boolean isBlank() {
        return kind == Kind.SPACE || kind == Kind.COMMENT;
    }
}
