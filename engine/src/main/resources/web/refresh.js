// The one way in which pages refresh: fetch the same address again, and replace the element #live.

const USUAL_PAUSE = 10_000;
const PATIENCE = 8_000;

const live = () => document.querySelector('#live');

/** A text that distinguishes an element from its neighbours, and is the same after a refresh. */
function identity(element) {
    const form = element.closest('form');
    const subject = [...form?.querySelectorAll('[type=hidden]:not([name=back], [name=submission])') ?? []];
    return JSON.stringify([
        element.tagName,
        ['id', 'href', 'name', 'aria-label'].map(name => element.getAttribute(name)),
        element.matches('button, summary') && element.textContent,
        form?.getAttribute('action'),
        subject.map(field => field.value),
    ]);
}

function counterpart(element, old, next) {
    const alike = root => [...root.querySelectorAll(element.tagName)].filter(each => identity(each) === identity(element));
    return alike(next)[alike(old).indexOf(element)];
}

const isEdited = form => form.querySelector('.refusal > *')
    || [...form.querySelectorAll('input')].some(input => input.value !== input.defaultValue)
    || [...form.querySelectorAll('option[selected]')].some(option => !option.selected);

/** Puts the new content in place, and keeps what was typed, opened, scrolled to and focused. */
function replace(old, next) {
    const pairs = elements => [...elements].map(element => [element, counterpart(element, old, next)]).filter(pair => pair[1]);
    const focused = old.contains(document.activeElement) ? document.activeElement : null;
    const [[, refocused] = []] = pairs(focused ? [focused] : []);
    const scrolled = pairs([...old.querySelectorAll('.scroll, pre')].filter(each => each.scrollLeft))
        .map(([element, other]) => [other, element.scrollLeft]);
    pairs(old.querySelectorAll('details')).forEach(([element, other]) => other.open = element.open);
    pairs([...old.querySelectorAll('form')].filter(isEdited).concat(...old.querySelectorAll('[data-keep]')))
        .forEach(([element, other]) => other.replaceWith(element));
    old.replaceWith(next);
    htmx.process(next);
    scrolled.forEach(([element, left]) => element.scrollLeft = left);
    (focused?.isConnected ? focused : refocused)?.focus({preventScroll: true});
}

const isInUse = () => live().querySelector(':is(input, select):focus, [aria-busy]') || !getSelection().isCollapsed;

/** Keeps a page up to date, and shows a notice whenever it cannot. The body gets the event `refreshed` each time. */
export function startRefreshing() {
    const notice = document.querySelector('#stale');
    let shownAt = new Date();
    let timer;

    function say(cause) {
        const time = shownAt.toLocaleTimeString('en-US', {timeZone: document.documentElement.dataset.zone, hourCycle: 'h23'});
        Object.assign(notice, {hidden: false, textContent: `${cause}, so this page is as it was at ${time}.`});
    }

    async function load() {
        const address = location.href;
        const answer = await fetch(address, {headers: {'HX-Request': 'true'}, signal: AbortSignal.timeout(PATIENCE)});
        if (answer.status === 401) {
            return location.reload();
        }
        const page = new DOMParser().parseFromString(await answer.text(), 'text/html');
        if (!answer.ok) {
            say(page.querySelector('[role=alert]')?.textContent ?? 'Belfry does not answer');
        } else if (isInUse()) {
            say('Updates wait while you type or select');
        } else if (address === location.href) {
            const top = scrollY;
            replace(live(), document.adoptNode(page.querySelector('#live')));
            htmx.trigger(document.body, 'refreshed');
            scrollTo(scrollX, top);
            shownAt = new Date();
            notice.hidden = true;
        }
    }

    async function refresh() {
        const began = performance.now();
        if (!document.hidden) {
            await load().catch(() => say('Belfry does not answer'));
        }
        // A page that is slow to make is asked for less often.
        wait(Math.min(60_000, 10 * (performance.now() - began)));
    }

    function wait(least) {
        clearTimeout(timer);
        timer = setTimeout(refresh, live().querySelector('[data-awaited]') ? 1_000 : Math.max(least, USUAL_PAUSE));
    }

    document.addEventListener('visibilitychange', refresh);
    addEventListener('online', refresh);
    addEventListener('pageshow', event => event.persisted && refresh());
    wait(0);
}
