package dev.belfry.rules.environment;

import static dev.belfry.rules.yaml.Types.TEXT;

import dev.belfry.rules.yaml.Type;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Web and mail addresses. A web address may be a secret, so no message repeats one. */
public final class Addresses {
    public static final Type<String> URL =
            TEXT.where(Addresses::isWebAddress, "this must be a full http:// or https:// address");
    public static final Type<String> BASE_URL =
            URL.map(url -> url.endsWith("/") ? url.substring(0, url.length() - 1) : url);
    public static final Type<String> MAILBOX = TEXT.where(
            text -> domainOf(withoutName(text)).isPresent(), "this must be one mail address, such as ana@example.com");

    private static final Pattern MAIL = Pattern.compile("[\\w.+'=&#-]++@([\\w.-]++)");
    private static final Pattern NAMED = Pattern.compile("[^<>\\r\\n]*+<([^<>]++)>");

    private Addresses() {}

    /** Empty unless the text is one bare address. */
    public static Optional<String> domainOf(String address) {
        Matcher mail = MAIL.matcher(address);
        return mail.matches() ? Optional.of(mail.group(1).toLowerCase(Locale.ROOT)) : Optional.empty();
    }

    public static String withoutName(String mailbox) {
        Matcher named = NAMED.matcher(mailbox);
        return named.matches() ? named.group(1) : mailbox;
    }

    private static boolean isWebAddress(String text) {
        try {
            URI uri = new URI(text);
            return uri.getRawAuthority() != null
                    && ("http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()));
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
