@import dev.belfry.engine.alerting.daemon.view.DeliveryView
@import dev.belfry.engine.interfaces.web.page.Frame
@import dev.belfry.engine.interfaces.web.page.Links
@param Frame frame
@param DeliveryView delivery
@template.parts.button(frame, "retry", "id", String.valueOf(delivery.id()), "Retry", Links.retried(delivery, frame.param("status")))
