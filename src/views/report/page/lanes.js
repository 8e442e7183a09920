// The timeline's data, and their sums over spans of time.

import {DEVICE_ACTIVITIES, activitiesOf} from './activities.js';
import {clamp} from './cursor.js';
import {bandName} from './format.js';

/**
 * @typedef {Object} Timeline
 * @property {Bands} ranks
 * @property {Bands} bins  Its columns.
 * @property {number[]} edges_ns  One more than there are columns.
 * @property {number[]} analysed_ns  Of each column.
 * @property {PackedLane[]} lanes  One for each band of ranks, and then the devices.
 * @property {number} device_count  On the page or not.
 * @property {number} device_bins  Which their columns repeat, if they are fewer.
 * @property {string[]} calls  The names of the main calls and functions.
 *
 * @typedef {Object} PackedLane  Its shares are in ten-thousandths, for each column.
 * @property {number} threads
 * @property {number[]} shares  Pairs: useful and MPI time, or kernels and transfers.
 * @property {number[]} [calls]  Pairs: the index of the main call or -1, and its share.
 * @property {number} [rank]  Whose calls or device these are.
 * @property {number} [device]
 *
 * @typedef {PackedLane & {name: string, activities: Activities}} Lane
 * @typedef {import('./activities.js').Activities} Activities
 * @typedef {{start: number, end: number}} Span  In nanoseconds.
 * @typedef {Span & {first: number, last: number}} Stripe  Neighbouring columns, drawn as one.
 */

const SHARE_SCALE = 10000;

/**
 * @param {Trace} trace
 * @returns {Lane[]}
 */
export function namedLanes(trace) {
    const {lanes, ranks} = trace.timeline;

    return lanes.map((lane, index) => 'device' in lane ?
        {...lane, name: `GPU ${lane.device} of rank ${lane.rank}`, activities: DEVICE_ACTIVITIES} :
        {...lane, name: bandName(ranks, index), activities: activitiesOf(trace)});
}

/**
 * @param {Timeline} timeline
 * @returns {Span}
 */
export function wholeSpan({edges_ns: edges}) {
    return {start: edges[0], end: edges[edges.length - 1]};
}

/**
 * The columns that a span touches, in at most so many stripes.
 * @param {Timeline} timeline
 * @param {Span} span
 * @param {number} most
 * @returns {Stripe[]}
 */
export function stripesOf({edges_ns: edges}, {start, end}, most) {
    const from = edges.findIndex(edge => edge > start) - 1;
    const to = edges.findIndex(edge => edge >= end);
    const width = Math.ceil((to - from) / most);

    return Array.from({length: Math.ceil((to - from) / width)}, (_, index) => {
        const first = from + index * width;
        const last = Math.min(first + width, to) - 1;
        return {first, last, start: edges[first], end: edges[last + 1]};
    });
}

/**
 * @param {Timeline} timeline
 * @param {number} column
 * @param {Span} span
 * @returns {number}  The column's analysed time within the span, were it spread evenly.
 */
function timeWithin({edges_ns: edges, analysed_ns: analysed}, column, {start, end}) {
    const [left, right] = [edges[column], edges[column + 1]];

    return analysed[column] && analysed[column] *
        (clamp(end, left, right) - clamp(start, left, right)) / (right - left);
}

/**
 * @param {Timeline} timeline
 * @param {Lane} lane
 * @param {Stripe} stripe  Its span may be less than its columns.
 * @returns {?number[]}  The share of each activity; null outside the analysed windows.
 */
export function sharesIn(timeline, {shares}, stripe) {
    const sums = [0, 0];
    let time = 0;

    for (let column = stripe.first; column <= stripe.last; column++) {
        const weight = timeWithin(timeline, column, stripe);
        sums[0] += weight * shares[2 * column] / SHARE_SCALE;
        sums[1] += weight * shares[2 * column + 1] / SHARE_SCALE;
        time += weight;
    }
    sums.push(Math.max(time - sums[0] - sums[1], 0));
    return time > 0 ? sums.map(sum => sum / time) : null;
}

/**
 * The calls by their share of a stripe. Each counts only in the columns where it is the main one.
 * @param {Timeline} timeline
 * @param {Lane[]} lanes
 * @param {Stripe} stripe
 * @returns {Array<{call: number, share: number}>}  The largest first.
 */
export function mainCallsIn(timeline, lanes, stripe) {
    const times = new Map();
    let time = 0;

    for (const {calls} of lanes.filter(lane => lane.calls)) {
        for (let column = stripe.first; column <= stripe.last; column++) {
            const weight = timeWithin(timeline, column, stripe);
            const call = calls[2 * column];
            times.set(call, (times.get(call) || 0) + weight * calls[2 * column + 1] / SHARE_SCALE);
            time += weight;
        }
    }
    return [...times].filter(([call, sum]) => call >= 0 && sum > 0)
        .map(([call, sum]) => ({call, share: sum / time})).sort((a, b) => b.share - a.share);
}
