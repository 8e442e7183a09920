// Several traces: the POP table across runs, and plots of speed-up and of each efficiency.

import {ACCEPTABLE, POOR, legend, tone} from './colours.js';
import {html, note, section} from './dom.js';
import {counted, decimal, duration, percent, whole} from './format.js';
import {lossesSection} from './losses.js';
import {dot, linearAxis, plot, polyline, rule} from './plot.js';
import {treeRow} from './table.js';

/** @typedef {{name: string, ranks: number, threads: number}} ScalingRun */

/**
 * @param {ScalingRow} row
 * @param {?number} value
 * @returns {string}
 */
function spellValue(row, value) {
    return ({fraction: percent, ns: duration}[row.unit] || decimal)(value);
}

/**
 * Threads on a logarithmic scale; but evenly spaced runs, if two have as many threads.
 * @param {ScalingRun[]} runs
 * @param {number} leastGap  Between labels, as a share of the width.
 * @returns {Axis}  It places a run by its index.
 */
function runAxis(runs, leastGap) {
    const isLogarithmic = runs.every((run, i) => run.threads > (i > 0 ? runs[i - 1].threads : 0));
    const offsets = runs.map(
        (run, i) => isLogarithmic ? Math.log(run.threads / runs[0].threads) : i);
    const place = index => 0.05 + 0.9 * offsets[index] / offsets[runs.length - 1];
    const ticks = [];

    runs.forEach(({ranks, threads}, index) => {
        if (index === 0 || place(index) - ticks[ticks.length - 1].at >= leastGap) {
            const shape = `${ranks}\u00d7${whole(threads / ranks)}`;
            ticks.push({at: place(index), label: isLogarithmic ? whole(threads) : shape});
        }
    });
    return {title: isLogarithmic ? 'Threads' : 'Ranks \u00d7 threads', ticks, place};
}

/**
 * An axis of powers of two, on which ideal speed-up is a straight line.
 * @param {string} title
 * @param {number[]} values  All above 0.
 * @returns {Axis}
 */
function doublingAxis(title, values) {
    const low = Math.floor(Math.log2(Math.min(...values)));
    const high = Math.max(Math.ceil(Math.log2(Math.max(...values))), low + 1);
    const place = value => (Math.log2(value) - low) / (high - low);
    const powers = Array.from({length: high - low + 1}, (_, index) => 2 ** (low + index));
    const stride = Math.ceil(powers.length / 9);

    return {
        title,
        ticks: powers.filter((_, index) => index % stride === 0)
            .map(value => ({at: place(value), label: value < 1 ? `1/${1 / value}` : whole(value)})),
        place,
    };
}

/**
 * @param {string} className
 * @param {Array<?number>} values  For each run.
 * @param {Axis} x
 * @param {Axis} y
 * @returns {SVGElement}
 */
function runsLine(className, values, x, y) {
    return polyline(className,
        values.flatMap((value, run) => value === null ? [] : [[x.place(run), y.place(value)]]));
}

/**
 * @param {ScalingRow} row
 * @param {ScalingRun[]} runs
 * @param {{x: Axis, y: Axis, height: number}} frame
 * @param {Child} guide  What the values are held against.
 * @returns {HTMLElement}
 */
function linePlot(row, runs, frame, guide) {
    const {x, y} = frame;
    const points = row.values.map((value, index) => value !== null && dot(x.place(index),
        y.place(value), `var(--${row.unit === 'fraction' ? tone(value) : 'accent'})`,
        () => ({
            title: runs[index].name,
            values: [['Threads', whole(runs[index].threads)], [row.label, spellValue(row, value)]],
        })));

    return plot({...frame, margin: 40}, ...y.ticks.map(tick => rule(tick.at, false)), guide,
        runsLine('line', row.values, x, y), ...points);
}

/**
 * @param {Scaling} scaling
 * @param {ScalingRun[]} runs
 * @returns {Child[]}
 */
function overviewPlots(scaling, runs) {
    const x = runAxis(runs, 0.1);
    const against = (metric, title, ideal) => {
        const row = scaling.rows.find(each => each.metric === metric);
        const y = doublingAxis(title, [...row.values, ...ideal].filter(value => value > 0));
        return linePlot(row, runs, {x, y, height: 240}, runsLine('line ideal', ideal, x, y));
    };
    const reference = runs[scaling.reference].threads;
    const ideal = runs.map(run => run.threads / reference);

    return [
        ideal.every(value => value > 0 && value < Infinity) &&
            against('speedup', 'Speed-up (times the reference; the ideal is dashed)', ideal),
        efficiencyPlot(scaling.rows[0], runs, x, 240),
    ];
}

/**
 * @param {ScalingRow} row
 * @param {ScalingRun[]} runs
 * @param {Axis} x
 * @param {number} height
 * @returns {Child}
 */
function efficiencyPlot(row, runs, x, height) {
    const percents = linearAxis(row.label, '%', 0, 100 * Math.max(1, ...row.values));
    const y = {...percents, place: value => percents.place(100 * value)};

    return row.values.some(value => value !== null) &&
        linePlot(row, runs, {x, y, height}, rule(y.place(ACCEPTABLE), true));
}

/**
 * @param {Scaling} scaling
 * @param {ScalingRun[]} runs
 * @returns {HTMLElement}
 */
function scalingTable(scaling, runs) {
    const heads = runs.map(run => html('th', run.name,
        html('div.place', `${counted(run.ranks, 'rank')}, ${counted(run.threads, 'thread')}`)));
    const rows = scaling.rows.map(row => treeRow(row, ...row.values.map(value =>
        html(`td.${row.unit === 'fraction' ? tone(value) : ''}`, spellValue(row, value)))));

    return html('div.scroller', html('table.tree.scaling',
        html('thead', html('tr', html('th'), ...heads)), html('tbody', ...rows)));
}

/**
 * @param {Scaling} scaling
 * @param {ScalingRun[]} runs
 * @returns {Child[]}
 */
export function scalingSections(scaling, runs) {
    const narrowAxis = runAxis(runs, 0.2);
    const factors = scaling.rows.slice(1).filter(row => row.unit === 'fraction');
    const key = legend([
        [`${100 * ACCEPTABLE}% or more`, 'var(--good-tint)'],
        [`Under ${100 * ACCEPTABLE}%`, 'var(--weak-tint)'],
        [`Under ${100 * POOR}%`, 'var(--bad-tint)'],
    ]);

    return [
        section('scaling', 'Scaling',
            note(scaling.caption, 'A dash is a metric that the trace cannot give.'),
            scalingTable(scaling, runs), html('div.toolbar', key)),
        lossesSection(scaling, runs.map(run => run.name)),
        section('trends', 'Trends',
            note(`An efficiency under the dashed ${100 * ACCEPTABLE}% needs attention.`),
            html('div.columns', ...overviewPlots(scaling, runs)),
            html('div.multiples',
                ...factors.map(row => efficiencyPlot(row, runs, narrowAxis, 110)))),
    ];
}
