/** Numbers the lines of a text area, writes each problem beside its line, and keeps the draft for as long as the tab. */
export function startEditor(form, outcome) {
    const editor = form.querySelector('.editor');
    const list = form.querySelector('#problems');
    const undo = form.querySelector('#undo');
    const copy = form.querySelector('#copy');
    const text = editor.querySelector('textarea');
    const draft = 'draft ' + location.pathname + location.search;
    const lines = editor.querySelector('.lines');

    function paint(problems) {
        lines.replaceChildren(...text.value.split('\n').map((content, index) => {
            const line = document.createElement('div');
            const problem = problems.find(each => Number(each.dataset.line) === index + 1);
            line.textContent = content;
            if (problem) {
                line.className = problem.className;
                line.dataset.cause = problem.querySelector('span').textContent;
            }
            return line;
        }));
    }

    const fields = () => JSON.stringify([...new FormData(form)]);
    let tried;

    function markOutcome() {
        const outdated = outcome.hasChildNodes() && tried !== fields();
        document.querySelector('#outdated').hidden = !outdated;
        outcome.classList.toggle('outdated', outdated);
    }

    function edited() {
        undo.hidden = text.value === text.defaultValue;
        if (undo.hidden) {
            sessionStorage.removeItem(draft);
        } else {
            sessionStorage.setItem(draft, text.value);
        }
        copy.textContent = 'Copy';
        list.querySelector('.fine')?.replaceChildren('Checking…');
        paint([]);
    }

    text.addEventListener('input', edited);
    form.addEventListener('input', markOutcome);
    form.addEventListener('submit', () => tried = fields());
    outcome.addEventListener('htmx:afterSettle', markOutcome);
    undo.addEventListener('click', () => {
        text.value = text.defaultValue;
        text.dispatchEvent(new Event('input', {bubbles: true}));
    });
    // The newer clipboard API is not there over plain HTTP.
    copy.addEventListener('click', () => {
        text.select();
        copy.textContent = document.execCommand('copy') ? 'Copied' : 'Copy';
    });
    list.addEventListener('htmx:afterSettle', () => paint([...list.querySelectorAll('[data-line]')]));
    list.addEventListener('click', event => {
        const problem = event.target.closest('[data-line]');
        if (problem) {
            const before = text.value.split('\n').slice(0, problem.dataset.line - 1);
            const place = before.reduce((sum, line) => sum + line.length + 1, problem.dataset.column - 1);
            text.focus();
            text.setSelectionRange(place, place);
        }
    });
    text.value = sessionStorage.getItem(draft) ?? text.value;
    edited();
    const first = lines.children[editor.dataset.line - 1];
    editor.scrollTop = first ? first.offsetTop - lines.firstChild.offsetTop : 0;
}
