// The indexes of a point's fields.
const [AT, VALUE, LOW, HIGH, BREACH] = [0, 1, 2, 3, 4];
const DASHES = [[], [], [], [7, 3], [2, 3], [9, 3, 2, 3]];
const DURATION_TICKS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200]
    .concat([1, 2, 5, 10, 30, 100, 365, 3650].map(days => days * 86400));
const FONT = '12px ' + getComputedStyle(document.body).fontFamily;
const timeZone = document.documentElement.dataset.zone;

const colour = name => getComputedStyle(document.documentElement).getPropertyValue('--' + name);
const clock = (seconds, parts) => new Date(seconds * 1000).toLocaleString('en-US', {timeZone, hourCycle: 'h23', ...parts});
const DAY = {month: 'short', day: 'numeric'};
const TIME = {hour: '2-digit', minute: '2-digit'};

function duration(seconds) {
    const parts = [[86400, 'd', Infinity], [3600, 'h', 24], [60, 'm', 60], [1, 's', 60]]
        .map(([length, letter, most]) => [Math.floor(seconds / length) % most, letter]);
    const first = parts.findIndex(([count]) => count > 0);
    return first < 0 ? '0' : parts.slice(first, first + 2).filter(([count]) => count).map(part => part.join('')).join(' ');
}

function format(unit, value, options) {
    if (unit === 'SECONDS') {
        return duration(value);
    }
    return value.toLocaleString('en-US', unit === 'SHARE' ? {style: 'percent', maximumFractionDigits: 2} : options);
}

/** Lines share a limit if it is the same wherever they meet. Otherwise each has its own, whose `owner` is its index. */
function limits(lines, place, label) {
    const own = lines.map((line, index) => ({
        label,
        owner: index,
        colour: 'series-' + index,
        points: line.points.filter(point => point[place] !== null).map(point => [point[AT], point[place]]),
    }));
    const all = own.flatMap(bound => bound.points);
    const known = new Map(all);
    return all.every(([at, value]) => known.get(at) === value) ? [{label, points: [...known].sort((a, b) => a[0] - b[0])}] : own;
}

function boundsOf({lines, limits: fixed, dots}) {
    const times = [...new Set(lines.flatMap(line => line.points.map(point => point[AT])))].sort((a, b) => a - b);
    const bounds = fixed.length
        ? fixed.map(({label, value, critical}) => ({label, colour: critical ? 'critical' : 'amber', points: times.map(at => [at, value])}))
        : [...limits(lines, LOW, 'Lower limit'), ...limits(lines, HIGH, 'Upper limit')];
    return bounds.filter(bound => bound.points.length && !dots);
}

/** A zoom and the hidden lines go into the address, so that a link or a refresh shows the same. */
function remember(figure, changes) {
    if (figure.closest('#live')) {
        const address = new URL(location);
        Object.entries(changes).forEach(([name, value]) => value ? address.searchParams.set(name, value) : address.searchParams.delete(name));
        history.replaceState(null, '', address);
    }
}

function shadeIncidents(plot, incidents) {
    const {ctx, bbox} = plot;
    ctx.save();
    ctx.beginPath();
    ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
    ctx.clip();
    ctx.beginPath();
    for (const {from, to} of incidents) {
        const left = plot.valToPos(from, 'x', true);
        ctx.rect(left, bbox.top, Math.max(2, plot.valToPos(to, 'x', true) - left), bbox.height);
    }
    ctx.fillStyle = colour('incident');
    ctx.fill();
    ctx.restore();
}

const drawn = new Map();
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => drawn.forEach(({plot}) => plot.redraw()));

/** Draws the charts that are new, and lets go of those that have left the page. */
export function drawCharts() {
    drawn.forEach(({plot, observer}, figure) => {
        if (!figure.isConnected) {
            observer.disconnect();
            plot.destroy();
            drawn.delete(figure);
        }
    });
    document.querySelectorAll('.chart:empty').forEach(drawChart);
}

function drawChart(figure) {
    const hidden = new URLSearchParams(location.search).get('hide')?.split('\n') ?? [];
    const chart = JSON.parse(figure.dataset.chart);
    const shown = (plot, value) => value == null ? '' : format(chart.unit, value, {maximumSignificantDigits: 10});
    const bounds = boundsOf(chart);
    const isBand = bounds.length === 2 && !bounds.some(bound => bound.colour);
    const columns = points => [points.map(point => point[AT]), points.map(point => point[VALUE])];
    const data = uPlot.join([...chart.lines, ...bounds].map(each => columns(each.points)));
    const start = chart.dots ? chart.from : Math.max(chart.from, Math.min(data[0][0], chart.to - 60));
    const axis = {font: FONT, stroke: () => colour('soft'), grid: {stroke: () => colour('line'), width: 1}, ticks: {show: false}};

    // A line's own limits have no entry in the legend. They are hidden with their line, and read out after its value.
    const ownLimits = index => bounds.flatMap((bound, place) => bound.owner === index ? [1 + chart.lines.length + place] : []);
    const shownWithLimits = (plot, value, series, at) => {
        const own = ownLimits(series - 1).map(limit => shown(plot, data[limit][at])).filter(Boolean);
        return shown(plot, value) + (value != null && own.length ? ` (limit ${own.join(' to ')})` : '');
    };
    const hideLimitsWithLine = (plot, series, {show}) => ownLimits(series - 1).forEach(limit => plot.setSeries(limit, {show}, false));
    const hiddenLabels = plot => plot.series.slice(1).filter(line => !line.show && !line.class).map(line => line.label);

    const values = chart.lines.map((line, index) => {
        const stroke = () => colour('series-' + index);
        const breaches = new Set(line.points.filter(point => point[BREACH]).map(point => point[AT]));
        const marked = data[0].flatMap((at, place) => breaches.has(at) ? [place] : []);
        const alone = chart.dots || line.points.length === 1;
        return {
            label: line.label,
            show: !hidden.includes(line.label),
            value: shownWithLimits,
            stroke,
            width: 2,
            dash: DASHES[index],
            ...(alone ? {paths: () => null} : {}),
            points: {show: alone, filter: () => alone ? null : marked, size: alone ? 7 : 6, fill: stroke},
        };
    });
    const edges = bounds.map(bound => ({
        label: bound.label,
        value: shown,
        show: !hidden.includes((chart.lines[bound.owner] ?? bound).label),
        class: bound.owner === undefined ? undefined : 'own-limit',
        stroke: () => colour(bound.colour ?? (isBand ? 'edge' : 'critical')),
        width: 1,
        dash: [5, 4],
        points: {show: false},
    }));

    const size = () => ({width: figure.clientWidth, height: figure.clientWidth < 500 ? 200 : 260});
    const plot = new uPlot({
        ...size(),
        padding: [14, 26, 0, 0],
        tzDate: seconds => uPlot.tzDate(new Date(seconds * 1000), timeZone),
        cursor: {y: false},
        legend: {markers: {dash: (plot, index) => plot.series[index].dash?.length ? 'dashed' : 'solid'}},
        scales: {
            x: {range: (plot, least, most) => least <= data[0][0] && most >= data[0].at(-1) ? [start, chart.to] : [least, most]},
            y: {range: (plot, least, most) => uPlot.rangeNum(chart.unit === 'SHARE' ? least : Math.min(0, least), most, 0.1, true)},
        },
        axes: [
            {
                ...axis,
                size: 30,
                space: 80,
                grid: {show: false},
                values: (plot, ticks, index, space, step) => ticks.map(tick =>
                    clock(tick, step < 60 ? {...TIME, second: '2-digit'} : step >= 86400 || clock(tick, TIME) === '00:00' ? DAY : TIME)),
            },
            {
                ...axis,
                size: 60,
                space: 40,
                ...(chart.unit === 'SECONDS' ? {incrs: DURATION_TICKS} : {}),
                values: (plot, ticks) => ticks.map(tick => format(chart.unit, tick, {notation: 'compact', maximumSignificantDigits: 4})),
            },
        ],
        series: [{label: 'Time', value: (plot, at) => at == null ? '' : clock(at, {...DAY, ...TIME, second: '2-digit'})}, ...values, ...edges],
        bands: isBand ? [{series: [values.length + 2, values.length + 1], fill: () => colour('band')}] : [],
        hooks: {
            drawAxes: [plot => shadeIncidents(plot, chart.incidents)],
            setSeries: [hideLimitsWithLine, plot => remember(figure, {hide: hiddenLabels(plot).join('\n')})],
            setSelect: [plot => {
                const {left, width} = plot.select;
                if (width > 0) {
                    remember(figure, {from: Math.floor(plot.posToVal(left, 'x')), to: Math.ceil(plot.posToVal(left + width, 'x'))});
                }
            }],
        },
    }, data, figure);

    const notes = [
        ['limit', "Each key's own limits", bounds.some(bound => bound.owner !== undefined)],
        ['incident', 'An incident was open', chart.incidents.some(incident => incident.to > start)],
    ];
    figure.appendChild(document.createElement('figcaption')).append(...notes
        .filter(([, , applies]) => applies)
        .map(([className, textContent]) => Object.assign(document.createElement('span'), {className, textContent})));
    plot.over.addEventListener('dblclick', () => remember(figure, {from: null, to: null}));
    const observer = new ResizeObserver(() => plot.setSize(size()));
    observer.observe(figure);
    drawn.set(figure, {plot, observer});
}
