package dev.belfry.engine.interfaces.web.page;

import org.jspecify.annotations.Nullable;

/**
 * @param next the page to open afterwards
 * @param hasProvider whether people can sign in at an identity provider
 */
public record Login(String next, @Nullable String error, boolean hasProvider) {}
