// A tap or the arrow keys read out the day or period that a mouse would get as a tooltip.

const readout = document.querySelector('#readout');
const cellsOf = strip => [...strip.querySelectorAll('i, rect')];
let picked = {};

function pick(strip, place) {
    const cells = cellsOf(strip);
    const name = strip.dataset.cells;
    picked = {name, place: Math.max(0, Math.min(cells.length - 1, place))};
    const cell = cells[picked.place];
    document.querySelector('.picked')?.classList.remove('picked');
    cell.classList.add('picked');
    Object.assign(readout, {hidden: false, textContent: `${name}, ${cell.title ?? cell.textContent}`});
}

function on(type, handle) {
    addEventListener(type, event => {
        const strip = event.target.closest?.('[data-cells]');
        if (strip) {
            handle(strip, event);
        }
    });
}

on('focusin', strip => pick(strip, picked.name === strip.dataset.cells ? picked.place : Infinity));

on('focusout', () => {
    readout.hidden = true;
    document.querySelector('.picked')?.classList.remove('picked');
});

// A cell can be narrower than a finger, so the nearest one counts.
on('click', (strip, {clientX}) => {
    const distances = cellsOf(strip).map(cell => cell.getBoundingClientRect()).map(box => Math.abs(box.x + box.width / 2 - clientX));
    pick(strip, distances.indexOf(Math.min(...distances)));
});

on('keydown', (strip, event) => {
    const step = {ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity}[event.key];
    if (step) {
        event.preventDefault();
        pick(strip, picked.place + step);
    }
});
