@import dev.belfry.engine.alerting.daemon.view.AlertView
@import dev.belfry.engine.interfaces.web.page.Show
@param AlertView alert
@if(alert.state() == AlertView.State.FIRING)
    @template.parts.badge(alert.severity().toString(), alert.severity().toString(), Show.sentence(alert.severity().toString()))
@else
    @template.parts.badge(alert.state().toString(), alert.state().toString(), Show.sentence(alert.state().toString()))
@endif
