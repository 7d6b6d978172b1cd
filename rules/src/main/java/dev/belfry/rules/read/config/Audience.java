package dev.belfry.rules.read.config;

import dev.belfry.rules.config.DestinationConfig;
import dev.belfry.rules.config.SourceConfig;
import dev.belfry.rules.environment.Addresses;
import dev.belfry.rules.model.Recipient;
import dev.belfry.rules.model.Severity;
import dev.belfry.rules.model.Who;
import dev.belfry.rules.text.Globs;
import dev.belfry.rules.yaml.Located;
import dev.belfry.rules.yaml.PerSeverity;
import dev.belfry.rules.yaml.Place;
import dev.belfry.rules.yaml.ReadContext;
import dev.belfry.rules.yaml.Spelling;
import dev.belfry.rules.yaml.Type;
import dev.belfry.rules.yaml.Types;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Whom the operator lets a rule tell.
 *
 * @param sources those whose data the rule's notifications may hold
 */
public record Audience(Map<String, DestinationConfig> destinations, List<SourceConfig> sources) {
    private static final int LONGEST_ADDRESS = 320;

    public static final Type<List<Located<Recipient>>> RECIPIENTS =
            Types.REFERENCE.map(Recipient::parse).located().list();

    public List<Recipient> check(List<Located<Recipient>> recipients, ReadContext context) {
        List<Recipient> allowed = ReadContext.each(
                recipients, recipient -> context.attempt(recipient.at(), () -> allowed(recipient.value())));
        return allowed.size() < 2 ? allowed : allowed.stream().distinct().toList();
    }

    public Who who(PerSeverity<List<Located<Recipient>>> typed, Place at, ReadContext context) {
        if (typed.single() != null) {
            return Who.always(check(typed.single(), context));
        }
        List<Map.Entry<Severity, List<Recipient>>> checked = ReadContext.each(
                typed.named().entrySet(),
                named -> context.attempt(at, () -> Map.entry(named.getKey(), check(named.getValue(), context))));
        return new Who(checked.stream().collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /** @throws IllegalArgumentException with the reason why a rule may not tell this recipient */
    public Recipient allowed(Recipient recipient) {
        DestinationConfig destination = Spelling.lookUp("destination", recipient.destination(), destinations);
        for (SourceConfig source : sources) {
            if (!Globs.anyMatches(source.allowedDestinations(), destination.name())) {
                throw new IllegalArgumentException("rules on " + source.name() + " may not send to "
                        + destination.name() + "; its allowed_destinations are " + source.allowedDestinations());
            }
        }
        String address = recipient.address();
        if (address != null) {
            checkAddress(destination, address);
        } else if (destination.needsAddress()) {
            throw new IllegalArgumentException(destination.name() + " has no \"to\"; name an address, as in \""
                    + destination.name() + ":ana@example.com\"");
        }
        return recipient;
    }

    private static void checkAddress(DestinationConfig destination, String address) {
        String name = destination.name();
        if (address.length() > LONGEST_ADDRESS) {
            throw new IllegalArgumentException(
                    "a channel or an address may have " + LONGEST_ADDRESS + " characters at most");
        } else if (destination.type() == DestinationConfig.Type.EMAIL) {
            String domain = Addresses.domainOf(address)
                    .orElseThrow(() -> new IllegalArgumentException("\"" + address + "\" is not one mail address"));
            if (!Globs.anyMatches(destination.allowed(), domain)) {
                throw new IllegalArgumentException(
                        name + " may not send to " + domain + "; its allowed_domains are " + destination.allowed());
            }
        } else if (destination.allowed().isEmpty()) {
            throw new IllegalArgumentException(name
                    + (destination.type() == DestinationConfig.Type.SLACK
                            ? " is a Slack webhook, which has one channel"
                            : " has no channels or addresses")
                    + "; write just " + name);
        } else if (!address.matches("[#@]?[\\p{L}\\p{M}\\p{N}_.-]++")
                || !Globs.anyMatches(destination.allowed(), address)) {
            throw new IllegalArgumentException(
                    name + " may not post to \"" + address + "\"; its allowed_channels are " + destination.allowed());
        }
    }
}
