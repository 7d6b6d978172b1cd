package dev.belfry.rules.sql;

import dev.belfry.rules.sql.Syntax.Trait;
import dev.belfry.rules.sql.Token.Kind;
import dev.belfry.rules.text.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells code from strings, quoted names and comments, as one kind of database does. */
public final class Lexer {
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$([\\p{L}_][\\p{L}\\p{N}_]*+)?\\$");

    private final Syntax syntax;
    private final String sql;

    private final boolean backticks;
    private int at;

    private Lexer(Syntax syntax, String sql) {
        this.syntax = syntax;
        this.sql = sql;
        this.backticks = syntax.has(Trait.BACKTICKS);
    }

    /** @throws IllegalArgumentException if a quote or a comment is never closed */
    public static List<Token> tokens(Syntax syntax, String sql) {
        Lexer lexer = new Lexer(syntax, sql);
        List<Token> tokens = new ArrayList<>();
        while (lexer.at < sql.length()) {
            int start = lexer.at;
            Kind kind = lexer.next();
            tokens.add(new Token(kind, sql.substring(start, lexer.at)));
        }
        return tokens;
    }

    private Kind next() {
        char c = sql.charAt(at);
        if (Character.isWhitespace(c)) {
            return skipWhile(Character::isWhitespace, Kind.SPACE);
        }
        if (atLineComment()) {
            return skipWhile(next -> next != '\n' && (next != '\r' || backticks), Kind.COMMENT);
        }
        if (sees("/*")) {
            return blockComment();
        }
        if (c == '\'' || (c == '"' && backticks)) {
            return quoted(syntax.has(Trait.BACKSLASH_ESCAPES), Kind.STRING);
        }
        if (c == (backticks ? '`' : '"')) {
            return quoted(syntax.has(Trait.TRIPLE_QUOTES), Kind.QUOTED_NAME);
        }
        if (syntax.has(Trait.POSTGRES_STRINGS) && (sees("e'") || sees("E'"))) {
            at++;
            return quoted(true, Kind.STRING);
        }
        if (c == '$') {
            return dollar();
        }
        if (isWordPart(c)) {
            return skipWhile(
                    next -> isWordPart(next) || (next == '$' && !Character.isDigit(c) && !sees("${")), Kind.WORD);
        }
        at++;
        return Kind.SYMBOL;
    }

    private boolean atLineComment() {
        if (sees("--")) {
            return !syntax.has(Trait.SPACE_AFTER_DASHES) || at + 2 == sql.length() || sql.charAt(at + 2) <= ' ';
        }
        return backticks ? sees("#") : syntax.has(Trait.SLASH_COMMENTS) && sees("//");
    }

    private Kind blockComment() {
        int start = at;
        int depth = 0;
        do {
            if (at >= sql.length()) {
                throw unclosed("comment", start);
            }
            int change = sees("*/") ? -1 : sees("/*") && (depth == 0 || syntax.has(Trait.NESTED_COMMENTS)) ? 1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        } while (depth > 0);
        return Kind.COMMENT;
    }

    private Kind quoted(boolean backslashEscapes, Kind kind) {
        int start = at;
        String single = sql.substring(at, at + 1);
        String quote = syntax.has(Trait.TRIPLE_QUOTES) && sees(single.repeat(3)) ? single.repeat(3) : single;
        at += quote.length();
        while (at < sql.length()) {
            if ((backslashEscapes && sees("\\"))
                    || (!syntax.has(Trait.TRIPLE_QUOTES) && sees(quote) && sql.startsWith(quote, at + 1))) {
                at += 2;
            } else if (sees(quote)) {
                at += quote.length();
                return kind;
            } else {
                at++;
            }
        }
        throw unclosed("quote", start);
    }

    private Kind dollar() {
        Matcher variable = Variables.PATTERN.matcher(sql).region(at, sql.length());
        if (variable.lookingAt()) {
            at = variable.end();
            return Kind.VARIABLE;
        }
        Matcher tag = DOLLAR_TAG.matcher(sql).region(at, sql.length());
        if (tag.lookingAt() && syntax.has(sees("$$") ? Trait.DOLLAR_QUOTES : Trait.POSTGRES_STRINGS)) {
            int close = sql.indexOf(tag.group(), tag.end());
            if (close < 0) {
                throw unclosed("quote", at);
            }
            at = close + tag.group().length();
            return Kind.STRING;
        }
        at++;
        return Kind.SYMBOL;
    }

    private Kind skipWhile(IntPredicate belongs, Kind kind) {
        do {
            at++;
        } while (at < sql.length() && belongs.test(sql.charAt(at)));
        return kind;
    }

    private static boolean isWordPart(int c) {
        return c == '_' || c > 127 || Character.isLetterOrDigit(c);
    }

    private boolean sees(String text) {
        return sql.startsWith(text, at);
    }

    private IllegalArgumentException unclosed(String what, int start) {
        String excerpt = sql.substring(start, Math.min(sql.length(), start + 20))
                .lines()
                .findFirst()
                .orElse("");
        return new IllegalArgumentException("the " + what + " that starts at " + excerpt + " is never closed");
    }
}
