/** One file for each kind of database: its SQL, its arithmetic and its sessions. {@code Sources} opens them. */
@NullMarked
package dev.belfry.engine.querying.source.databases;

import org.jspecify.annotations.NullMarked;
