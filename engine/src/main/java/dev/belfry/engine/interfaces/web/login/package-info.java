/** Who someone is: tokens, stored sessions and the identity provider. It knows nothing of routes or pages. */
@NullMarked
package dev.belfry.engine.interfaces.web.login;

import org.jspecify.annotations.NullMarked;
