// The timeline's section: its controls, and the phases and iterations above its picture.

import {remember} from './address.js';
import {placeOf} from './cursor.js';
import {button, choice, fill, html, note, refill, section, styled} from './dom.js';
import {counted, duration, whole} from './format.js';
import {MOST_STACKED, colourings, heatPlot} from './heat.js';
import {namedLanes, wholeSpan} from './lanes.js';
import {clipSpan, marksOf, recallSpan, spanAround, spanSummary} from './span.js';

/**
 * @typedef {import('./lanes.js').Span} Span
 * @typedef {import('./span.js').Mark} Mark
 */

/** Each scales the span, and shifts it by a share of its length. */
const TIMELINE_MOVES = [
    {label: 'Zoom in', keys: ['+', '='], scale: 0.5, shift: 0},
    {label: 'Zoom out', keys: ['-'], scale: 2, shift: 0},
    {label: 'Earlier', keys: [',', '<'], scale: 1, shift: -0.5},
    {label: 'Later', keys: ['.', '>'], scale: 1, shift: 0.5},
    {label: 'Whole run', keys: ['0'], scale: Infinity, shift: 0},
];

const LEAST_DRAG_PIXELS = 6;
const MOST_MARKED_ITERATIONS = 150;
const LEAST_LABELLED_MARK = 0.025;

/**
 * Lets a drag with the mouse or a finger choose a part of the width.
 * @param {HTMLElement} area
 * @param {function(number, number): void} choose  Gets its ends, from 0 to 1.
 */
function addDragging(area, choose) {
    const selection = html('div.selection');
    const ends = event => [origin, event].map(each => placeOf(area, each)[0]).sort((a, b) => a - b);
    const isDrag = event => origin && Math.abs(event.clientX - origin.clientX) >= LEAST_DRAG_PIXELS;
    let origin = null;

    area.onpointerdown = event => {
        origin = event.button === 0 && !event.target.closest('button') ? event : null;
        if (origin) {
            area.setPointerCapture(event.pointerId);
        }
    };
    area.onpointermove = event => {
        if (isDrag(event)) {
            const [left, right] = ends(event);
            styled(selection, {left: `${100 * left}%`, right: `${100 - 100 * right}%`});
            area.append(selection);
        }
    };
    area.onpointerup = event => isDrag(event) && choose(...ends(event));
    area.onlostpointercapture = () => {
        origin = null;
        selection.remove();
    };
}

class TimelineView {
    /** @param {Trace} trace */
    constructor(trace) {
        this.trace = trace;
        this.lanes = namedLanes(trace);
        this.marks = marksOf(trace);
        this.span = recallSpan(trace.timeline);
        this.colourings = colourings(trace, this.lanes);

        this.key = html('span.legend');
        this.chart = html('div');
        this.summary = html('div.span');
        this.iteration = Object.assign(document.createElement('input'), {
            type: 'number', min: 0, max: this.marks.iterations.length - 1, autocomplete: 'off',
            onchange: ({target: {value}}) =>
                value in this.marks.iterations && this.show(this.marks.iterations[value]),
        });
    }

    /** @returns {Child[]} */
    parts() {
        const colours = choice('timeline', this.colourings.map(each => each.name), index => {
            this.colouring = this.colourings[index];
            fill(this.key, this.colouring.key);
            this.draw();
        });
        const moves = TIMELINE_MOVES.map(move => Object.assign(
            button('button', move.label, () => this.move(move)), {title: `Key: ${move.keys[0]}`}));

        return [
            html('div.toolbar.on-screen', html('span.choice', ...moves),
                this.marks.iterations.length > 0 && html('label', 'Iteration', this.iteration)),
            html('div.toolbar', this.colourings.length > 1 && colours, this.key),
            this.chart,
            this.summary,
        ];
    }

    /** @param {Span} span */
    show(span) {
        const {timeline} = this.trace;
        const {start, end} = this.span = clipSpan(timeline, span);
        const all = wholeSpan(timeline);

        remember({span: end - start < all.end - all.start ? `${start}-${end}` : null,
            at: 'timeline'});
        this.draw();
    }

    /** @param {{scale: number, shift: number}} move */
    move({scale, shift}) {
        const {start, end} = this.span;
        const {edges_ns: edges} = this.trace.timeline;
        const distance = Math.max(Math.abs(shift) * (end - start), edges[1] - edges[0]);
        const middle = (start + end) / 2 + Math.sign(shift) * distance;

        this.show(spanAround(this.trace.timeline, middle, scale * (end - start)));
    }

    /**
     * @param {Mark} mark
     * @returns {HTMLElement}  A button as wide as the mark, which zooms to it.
     */
    markButton(mark) {
        const {start, end} = this.span;
        const left = Math.max((mark.start - start) / (end - start), 0);
        const width = Math.min((mark.end - start) / (end - start), 1) - left;
        const label = width >= LEAST_LABELLED_MARK ? mark.label : '';

        return styled(Object.assign(button('button', label, () => this.show(mark)),
            {title: mark.title}), {left: `${100 * left}%`, width: `${100 * width}%`});
    }

    /** @returns {HTMLElement[]}  The strips of phases and of iterations, and the boundaries. */
    drawMarks() {
        const {start, end} = this.span;
        const within = marks => marks.filter(mark => mark.end > start && mark.start < end);
        const phases = within(this.marks.phases);
        const iterations = within(this.marks.iterations);
        const marked = iterations.length <= MOST_MARKED_ITERATIONS ? iterations : [];
        const lined = marked.length * LEAST_LABELLED_MARK <= 1 ? [...phases, ...marked] : phases;

        return [
            html('div.marks.upper', ...phases.map(mark => this.markButton(mark))),

            // The keyboard has the field for these.
            html('div.marks',
                ...marked.map(mark => Object.assign(this.markButton(mark), {tabIndex: -1})),
                marked.length < iterations.length && 'Zoom in to see the iterations.'),
            ...lined.filter(mark => mark.start > start).map(mark => styled(html('div.boundary'),
                {left: `${100 * (mark.start - start) / (end - start)}%`})),
        ];
    }

    draw() {
        const {trace, lanes, span, marks: {phases, iterations}} = this;
        const length = span.end - span.start;
        const figure = heatPlot(trace.timeline, lanes, span, this.colouring);
        const area = figure.querySelector('.area');
        const shown =
            iterations.findIndex(({start, end}) => start === span.start && end === span.end);

        if (phases.length > 0) {
            area.append(...this.drawMarks());
            styled(figure, {'--marks': '52px'});
        }
        addDragging(area, (left, right) => this.show(spanAround(trace.timeline,
            span.start + length * (left + right) / 2, length * (right - left))));
        area.addEventListener('keydown', ({key, ctrlKey, metaKey}) => {
            const move = TIMELINE_MOVES.find(each => each.keys.includes(key));
            if (move && !ctrlKey && !metaKey) {
                this.move(move);
            }
        });

        this.iteration.value = shown < 0 ? '' : String(shown);
        refill(this.chart, '.area', figure);
        fill(this.summary, ...spanSummary(trace, lanes, span, [...iterations, ...phases]));
    }
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function timelineSection(trace) {
    if (!trace.timeline) {
        return null;
    }

    const {ranks, bins, edges_ns: edges, lanes, device_count: devices} = trace.timeline;
    const deviceBins = trace.timeline.device_bins;
    const view = new TimelineView(trace);
    if (view.colourings.length === 0) {
        return section('timeline', 'Timeline',
            note('The trace has no states and no calls, so what its threads did is not known.'));
    }

    return section('timeline', 'Timeline',
        note(`What the threads of each rank did, in ${counted(bins.count, 'bin')} of ` +
            `${duration(edges[1] - edges[0])}.`,
        trace.has_states ? 'Other time is idle, in the runtime, or in I/O.' :
            'The trace has no states, so its useful time is not known.',
        bins.width > 1 && `The result has ${whole(bins.items)} bins.`,
        ranks.width > 1 && `Each row is the mean of ${whole(ranks.width)} ranks.`,
        lanes.length - ranks.count < devices &&
            `It shows the first ${whole(lanes.length - ranks.count)} of ${whole(devices)} GPUs.`,
        devices > 0 && deviceBins < bins.count && `A GPU has only ${counted(deviceBins, 'bin')}.`,
        trace.loop && trace.loop.iterations.length < trace.loop.bands.items &&
            `Only the first ${whole(trace.loop.iterations.length)} iterations are marked.`,
        lanes.length > MOST_STACKED && 'A cell mixes the colours by their shares.',
        `Drag across it to zoom in${trace.loop ? ', or choose a phase or an iteration' : ''}.`),
        ...view.parts());
}
