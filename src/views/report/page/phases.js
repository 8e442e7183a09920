// The phases of the run, and the time of each iteration of its main loop.

import {BLUE, GREY, ORANGE, css, legend} from './colours.js';
import {evenStops} from './cursor.js';
import {bullets, html, note, section} from './dom.js';
import {counted, duration, whole} from './format.js';
import {linearAxis, painting, plot, rankAxis} from './plot.js';
import {countColumn, efficiencyColumn, nameColumn, sortableTable, timeColumn} from './table.js';

/**
 * @typedef {Object} MainLoop
 * @property {number} phase
 * @property {List<Row>} phases
 * @property {string[]} findings
 * @property {Bands} bands  Of its iterations.
 * @property {IterationBar[]} bars
 * @property {Array<Array<?number>>} iterations  The first ones: start, end, mean and most useful.
 *
 * @typedef {Object} IterationBar  The means of a band of iterations, and the longest of them.
 * @property {?number} length_ns
 * @property {?number} useful_mean_ns
 * @property {?number} useful_max_ns
 * @property {number} longest_ns
 */

const ITERATIONS_HEIGHT = 160;
const PHASE_LABELS = new Map([['startup', 'start-up'], ['winddown', 'wind-down']]);

/** From the tallest to the lowest, which is the order of drawing. */
const ITERATION_LAYERS = [
    {key: 'length_ns', label: 'Whole iteration', colour: GREY},
    {key: 'useful_max_ns', label: 'Most useful time', colour: ORANGE},
    {key: 'useful_mean_ns', label: 'Mean useful time', colour: BLUE},
];

/**
 * @param {MainLoop} loop
 * @param {Row} row  Of /phases.
 * @returns {string}
 */
export function phaseName(loop, row) {
    return row.phase === loop.phase ? 'main loop' : PHASE_LABELS.get(row.kind) || row.kind;
}

/**
 * @param {MainLoop} loop
 * @returns {HTMLElement}
 */
function phasesTable(loop) {
    return sortableTable([
        {...nameColumn('Phase', row => phaseName(loop, row)), value: row => row.phase},
        timeColumn('Start', row => row.start_ns),
        timeColumn('Time', row => row.end_ns - row.start_ns),
        efficiencyColumn('Parallel efficiency', row => row.parallel_efficiency),
        efficiencyColumn('Load balance', row => row.load_balance),
        countColumn('Iterations', row => row.iterations || null),
        nameColumn('Marked by', row => row.marker),
    ], loop.phases, {name: 'phases', by: 0});
}

/**
 * @param {MainLoop} loop
 * @param {number} index  Of a bar.
 * @returns {Tip}
 */
function describeIterations({bands, bars}, index) {
    const first = index * bands.width;
    const last = Math.min(first + bands.width, bands.items) - 1;

    return {
        title: last > first ? `Iterations ${whole(first)} to ${whole(last)}` :
            `Iteration ${whole(first)}`,
        values: [
            ...ITERATION_LAYERS.map(({key, label}) => [label, duration(bars[index][key])]),
            last > first && ['Longest iteration', duration(bars[index].longest_ns)],
        ],
    };
}

/**
 * @param {MainLoop} loop
 * @returns {HTMLElement}
 */
function iterationsPlot(loop) {
    const {bars} = loop;
    const y = linearAxis('Time', 'ns', 0, Math.max(...bars.map(bar => bar.length_ns)));
    const pitch = 1 / bars.length;
    const gap = bars.length <= 128 ? 0.1 * pitch : 0;
    const paint = brush => bars.forEach((bar, index) => {
        for (const {key, colour} of ITERATION_LAYERS) {
            brush(colour, index * pitch + gap, 0, pitch - 2 * gap, y.place(bar[key]));
        }
    });

    return plot({
        x: rankAxis('Iteration', loop.bands, 12, false),
        y,
        height: ITERATIONS_HEIGHT,
        stops: evenStops(bars.length),
        describe: across => describeIterations(loop, Math.floor(across * bars.length)),
    }, painting(ITERATIONS_HEIGHT, paint));
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function phasesSection({loop}) {
    return loop && section('phases', 'Phases',
        note('The loops of the whole trace, and the time around them.'),
        phasesTable(loop),
        bullets('ul', loop.findings),
        note(`The main loop has ${counted(loop.bands.items, 'iteration')}. Orange is time lost ` +
            'to imbalance, and grey is time in which even the busiest thread does not compute.',
        loop.bands.width > 1 && `Each bar is the mean of ${whole(loop.bands.width)} iterations.`),
        html('div.toolbar',
            legend(ITERATION_LAYERS.map(({label, colour}) => [label, css(colour)]))),
        iterationsPlot(loop));
}
