// The span of time that the timeline shows: how it moves, its figures, and its commands.

import {recall} from './address.js';
import {clamp} from './cursor.js';
import {html, note} from './dom.js';
import {counted, duration, interval, percent, shellPath, whole} from './format.js';
import {sharesIn, stripesOf, wholeSpan} from './lanes.js';
import {phaseName} from './phases.js';
import {facts} from './summary.js';

/**
 * @typedef {import('./lanes.js').Lane} Lane
 * @typedef {import('./lanes.js').Span} Span
 * @typedef {import('./lanes.js').Timeline} Timeline
 *
 * @typedef {Object} Mark  A phase or an iteration, with the figures that the result has for it.
 * @property {number} start
 * @property {number} end
 * @property {string} label
 * @property {string} title
 * @property {?number} efficiency
 * @property {?number} balance
 */

/**
 * @param {Trace} trace
 * @returns {{phases: Mark[], iterations: Mark[]}}
 */
export function marksOf({loop}) {
    if (!loop) {
        return {phases: [], iterations: []};
    }
    return {
        phases: loop.phases.rows.map(row => ({
            start: row.start_ns, end: row.end_ns,
            label: phaseName(loop, row), title: phaseName(loop, row),
            efficiency: row.parallel_efficiency, balance: row.load_balance,
        })),
        iterations: loop.iterations.map(([start, end, mean, most], index) => ({
            start, end, label: String(index), title: `iteration ${whole(index)}`,
            efficiency: mean === null ? null : mean / (end - start), balance: mean / most,
        })),
    };
}

/**
 * @param {Timeline} timeline
 * @param {Span} span
 * @returns {Span}  Its part within the timeline, or all of that if it has none.
 */
export function clipSpan(timeline, span) {
    const all = wholeSpan(timeline);
    const [start, end] = [span.start, span.end].map(time => clamp(time, all.start, all.end));

    return start < end ? {start, end} : all;
}

/**
 * @param {Timeline} timeline
 * @returns {Span}
 */
export function recallSpan(timeline) {
    const [, start, end] = /^(\d+)-(\d+)$/.exec(recall('span')) || [];

    return clipSpan(timeline, {start: Number(start), end: Number(end)});
}

/**
 * A span of about this middle and length, of whole columns within the timeline.
 * @param {Timeline} timeline
 * @param {number} middle
 * @param {number} length
 * @returns {Span}
 */
export function spanAround(timeline, middle, length) {
    const {edges_ns: edges, bins: {count: columns}} = timeline;
    const all = wholeSpan(timeline);
    const pitch = (all.end - all.start) / columns;
    const count = clamp(Math.round(length / pitch), 1, columns);
    const first = clamp(Math.round((middle - all.start) / pitch - count / 2), 0, columns - count);

    return clipSpan(timeline, {start: edges[first], end: edges[first + count]});
}

/**
 * @param {Array<{threads: number, shares: number[]}>} lanes
 * @param {number} activity
 * @returns {number}  Its share on their mean thread.
 */
function meanShare(lanes, activity) {
    return lanes.reduce((sum, lane) => sum + lane.threads * lane.shares[activity], 0) /
        lanes.reduce((sum, lane) => sum + lane.threads, 0);
}

/**
 * @param {Trace} trace
 * @param {Lane[]} lanes
 * @param {Span} span
 * @param {Mark} [mark]  That is the span.
 * @returns {Pair[]}
 */
function spanFigures(trace, lanes, span, mark) {
    const stripe = {...stripesOf(trace.timeline, span, 1)[0], ...span};
    const measured = lanes.map(lane => ({...lane, shares: sharesIn(trace.timeline, lane, stripe)}))
        .filter(lane => lane.shares);
    const hosts = measured.filter(lane => !('device' in lane));
    const devices = measured.filter(lane => 'device' in lane);
    const efficiency = mark ? mark.efficiency : meanShare(hosts, 0);
    const balance =
        mark ? mark.balance : efficiency / Math.max(...hosts.map(lane => lane.shares[0]));
    const isOfThreads = mark || hosts.every(lane => lane.threads === 1);
    const isJudged = trace.factors.length > 0;

    return [
        isJudged && ['Parallel efficiency', percent(efficiency)],
        isJudged && isOfThreads && ['Load balance', percent(balance)],
        isJudged && isOfThreads && trace.threads === trace.ranks && trace.has_mpi &&
            ['Communication efficiency', percent(efficiency / balance)],
        isJudged && !isOfThreads && hosts.length > 1 &&
            ['Balance between the rows', percent(balance)],
        trace.has_mpi && ['Threads\' time in MPI', percent(meanShare(hosts, 1))],
        devices.length > 0 && devices.length === trace.timeline.device_count &&
            ['GPUs\' time in kernels', `about ${percent(meanShare(devices, 0))}`],
    ];
}

/**
 * @param {Row[]} inputs  A trace comes before its side files.
 * @returns {string}  For a shell. That of their directory, if each rank has a file.
 */
function tracePath(inputs) {
    const [first, second] = inputs.map(input => input.path);
    const suffix = path => path.replace(/\.gz$/, '').split('.').pop();

    if (!first) {
        return 'TRACE';
    }
    return shellPath(second && suffix(first) === suffix(second) ?
        first.replace(/[^/]*$/, '') || '.' : first);
}

/**
 * @param {Result} trace
 * @param {Span} span
 * @returns {HTMLElement[]}
 */
function spanCommands({inputs, application, window: flags}, {start, end}) {
    const input = `${tracePath(inputs.rows)} --window ${start}ns:${end}ns` +
        (flags.includes('--roi') ? ' --roi' : '') +
        (application > 0 ? ` --application ${application}` : '');

    return [`shardprof reduce ${input} -o span.h5`, `shardprof cut ${input} -o span.prv`]
        .map(command => html('code.command', command));
}

/**
 * @param {Trace} trace
 * @param {Lane[]} lanes
 * @param {Span} span
 * @param {Mark[]} marks
 * @returns {Child[]}
 */
export function spanSummary(trace, lanes, span, marks) {
    const {start, end} = span;
    const mark = marks.find(each => each.start === start && each.end === end);
    const exact = mark && mark.efficiency !== null && trace.window_count === 1 ? mark : undefined;
    const [{first, last, ...covered}] = stripesOf(trace.timeline, span, 1);
    const cutsBins = covered.start !== start || covered.end !== end;

    return [
        html('h3', `From ${interval(start, end, 3)}`, mark && `: ${mark.title}`),
        facts([['Length', duration(end - start)], ...spanFigures(trace, lanes, span, exact)]),
        note(cutsBins && `The span cuts through bins, so ${exact ? 'its shares of time' :
            'its figures'} are estimates from the ${counted(last - first + 1, 'bin')} in it.`,
        'These commands give its full analysis, and a trace of it for Paraver:'),
        ...spanCommands(trace, span),
    ];
}
