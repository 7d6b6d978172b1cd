import './cells.js';
import './forms.js';
import {drawCharts} from './chart.js';
import {startRefreshing} from './refresh.js';
import {startEditor} from './editor.js';

const find = selector => document.querySelector(selector);

/** A login link works once, so it waits for the button. Otherwise a chat's preview or a mail scanner could use it up. */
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

/** A lineage can be wider than the screen, so it starts scrolled to the table that the page is about. */
function centreLineage() {
    const box = find('.lineage .start')?.getBoundingClientRect();
    find('#lineage .scroll')?.scrollBy(box ? box.x + box.width / 2 - innerWidth / 2 : 0, 0);
}

offerLink();
centreLineage();
drawCharts();
if (find('.editor')) {
    startEditor(find('#trial'), find('#outcome'));
}
if (find('#live')) {
    startRefreshing();
}
find('[data-back]')?.addEventListener('click', () => history.back());

addEventListener('hashchange', offerLink);
addEventListener('refreshed', drawCharts);
addEventListener('htmx:afterSettle', drawCharts);

addEventListener('click', ({target}) => {
    if (target.closest('#silence:not([open]) > summary')) {
        setTimeout(() => find('#silence [name=reason]').focus());
    }
});

addEventListener('keydown', event => {
    if (event.key === '/' && find('[type=search]') && !event.target.matches('input, textarea, select')) {
        event.preventDefault();
        find('[type=search]').focus();
    }
});
