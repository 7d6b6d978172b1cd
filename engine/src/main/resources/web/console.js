import {drawChart} from './chart.js';
import {startEditor} from './editor.js';

const find = selector => document.querySelector(selector);

/** A link works once, so it waits for the button: a preview or a scanner that runs scripts must not use it up. */
function offerLink() {
    const form = find('#login');
    if (form && location.pathname.endsWith('/login') && location.hash.length > 1) {
        form.elements.ticket.value = location.hash.slice(1);
        Object.assign(find('#by-token'), {hidden: true, disabled: true});
        find('#by-link').hidden = false;
        find('#login button').focus();
        form.addEventListener('submit', () => history.replaceState(null, '', location.pathname));
    }
}

function drawCharts() {
    document.querySelectorAll('.chart:empty').forEach(drawChart);
}

offerLink();
drawCharts();
if (find('.editor')) {
    startEditor(find('.editor'), find('#problems'));
}
find('.side [aria-current]')?.scrollIntoView({block: 'nearest', inline: 'center'});
find('[data-back]')?.addEventListener('click', () => history.back());
addEventListener('toggle', ({target}) => target.matches('#silence[open]') && find('#silence [name=reason]').focus(), true);
addEventListener('hashchange', offerLink);

addEventListener('keydown', event => {
    if (event.key === '/' && find('[type=search]') && !event.target.matches('input, textarea, select')) {
        event.preventDefault();
        find('[type=search]').focus();
    }
});

addEventListener('htmx:afterSettle', drawCharts);

// A refresh waits while nobody looks, and while it would take away the focus, a selection or an open form.
addEventListener('htmx:beforeRequest', event => {
    const {elt} = event.detail;
    if (elt.id === 'live' && (document.hidden || elt.querySelector(':focus-visible, details[open]') || !getSelection().isCollapsed)) {
        event.preventDefault();
    }
});

// The answer to a form is shown even when it is a refusal.
addEventListener('htmx:beforeSwap', ({detail}) => {
    if (detail.requestConfig.verb === 'post') {
        detail.shouldSwap = true;
        detail.isError = false;
    }
    find('#offline').hidden = !detail.isError;
});

addEventListener('htmx:sendError', () => find('#offline').hidden = false);
