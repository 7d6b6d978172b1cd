// The one way in which forms are sent. A form is busy until it is answered, and a failure is shown beside its button.

function answerOf(form) {
    return form.querySelector('.refusal')
        ?? form.appendChild(Object.assign(document.createElement('div'), {className: 'refusal'}));
}

addEventListener('submit', event => {
    const form = event.target;
    if (form.hasAttribute('aria-busy')) {
        event.preventDefault();
        event.stopPropagation();
    } else if (form.matches('[method=post], [hx-post]')) {
        form.setAttribute('aria-busy', 'true');
        form.querySelector('.refusal')?.replaceChildren();
    }
}, true);

// A form that leads to another page stays busy until that is there.
addEventListener('htmx:afterRequest', ({detail}) => {
    if (!detail.xhr.getResponseHeader('HX-Redirect')) {
        detail.elt.removeAttribute('aria-busy');
    }
});

addEventListener('pageshow', () => document.querySelectorAll('[aria-busy]').forEach(form => form.removeAttribute('aria-busy')));

addEventListener('htmx:beforeSwap', ({detail}) => {
    const {elt} = detail.requestConfig;
    detail.shouldSwap = true;
    detail.isError = false;
    if (elt.matches('form:not([hx-target])')) {
        detail.target = answerOf(elt);
    }
});

addEventListener('htmx:sendError', ({detail: {elt, target}}) => {
    const notice = Object.assign(document.createElement('p'), {
        className: 'notice bad',
        role: 'alert',
        textContent: 'Belfry did not answer. Check your connection, and try again.',
    });
    (elt.matches('form') ? answerOf(elt) : target).replaceChildren(notice);
});
