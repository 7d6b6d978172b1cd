package dev.belfry.rules.model;

import java.util.List;
import java.util.Map;

/**
 * One of a monitor's {@code needs}: a setting, a grant or an edition without which it sees nothing. It is met if the
 * query gives a row.
 *
 * @param what is needed, in words that follow "needs"
 * @param has columns, and the values of which that row must hold one in each, in any letter case
 * @param fix what meets it, usually a statement; it may still hold {@code ${role}}
 */
public record Prerequisite(String what, String query, Map<String, List<String>> has, String fix) {}
