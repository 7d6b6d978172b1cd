import './cells.js';
import './forms.js';
import {drawCharts} from './chart.js';
import {startRefreshing} from './refresh.js';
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

offerLink();
drawCharts();
if (find('.editor')) {
    startEditor(find('#trial'), find('#outcome'));
}
if (find('#live')) {
    startRefreshing(drawCharts);
}
find('.side [aria-current]')?.scrollIntoView({block: 'nearest', inline: 'center'});
find('[data-back]')?.addEventListener('click', () => history.back());
addEventListener('click', ({target}) => {
    if (target.closest('#silence:not([open]) > summary')) {
        setTimeout(() => find('#silence [name=reason]').focus());
    }
});
addEventListener('hashchange', offerLink);

addEventListener('keydown', event => {
    if (event.key === '/' && find('[type=search]') && !event.target.matches('input, textarea, select')) {
        event.preventDefault();
        find('[type=search]').focus();
    }
});

addEventListener('htmx:afterSettle', drawCharts);
