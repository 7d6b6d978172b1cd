/** What the operator's file draws on from outside: variables, secret files and addresses. */
@NullMarked
package dev.belfry.rules.environment;

import org.jspecify.annotations.NullMarked;
