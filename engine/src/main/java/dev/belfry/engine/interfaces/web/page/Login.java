package dev.belfry.engine.interfaces.web.page;

import org.jspecify.annotations.Nullable;

/** @param next the page to open afterwards */
public record Login(String next, @Nullable String error) {}
