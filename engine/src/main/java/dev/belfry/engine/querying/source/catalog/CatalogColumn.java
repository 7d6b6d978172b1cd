package dev.belfry.engine.querying.source.catalog;

/** @param type in the database's own spelling, with its declared size */
public record CatalogColumn(String name, String type) {}
