package dev.belfry.engine.interfaces.web.page;

/** Why a request got no page. */
public record FailurePage(int status, String message) {
    public String title() {
        return switch (status) {
            case 401 -> "Logged out";
            case 403 -> "Not allowed";
            case 404 -> "Not found";
            default -> status < 500 ? "That did not work" : "Something went wrong";
        };
    }
}
