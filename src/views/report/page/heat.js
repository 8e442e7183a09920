// The timeline's picture: lanes against time, in one of several colourings.

import {DEVICE_ACTIVITIES, activitiesOf, activityLegend} from './activities.js';
import {
    CATEGORIES, INK, OTHER_CATEGORY, PALE, along, blend, css, legend, rampLegend,
} from './colours.js';
import {clamp} from './cursor.js';
import {interval, percent} from './format.js';
import {mainCallsIn, sharesIn, stripesOf, wholeSpan} from './lanes.js';
import {linearAxis, painting, plot, roundValues} from './plot.js';

/**
 * @typedef {import('./lanes.js').Lane} Lane
 * @typedef {import('./lanes.js').Span} Span
 * @typedef {import('./lanes.js').Stripe} Stripe
 * @typedef {import('./lanes.js').Timeline} Timeline
 *
 * @typedef {Object} Colouring
 * @property {string} name
 * @property {HTMLElement} key  Its legend.
 * @property {function(Lane, Stripe, number[]): Array<[Colour, number]>} parts  Of a cell with
 *     these shares: colours, and how much of it each takes.
 */

/** Up to so many lanes are tall enough to stack their parts. */
export const MOST_STACKED = 32;

const MOST_STRIPES = 500;

/** In pixels, between the labels of ranks. */
const LABEL_PITCH = 28;

/**
 * @param {Lane} lane
 * @param {number[]} shares
 * @returns {Array<[Colour, number]>}
 */
function activityParts({activities}, shares) {
    return activities.flatMap((each, index) => each ? [[each.colour, shares[index]]] : []);
}

/**
 * The calls that take most of the whole run get colours of their own.
 * @param {Timeline} timeline
 * @param {Lane[]} lanes
 * @returns {Colouring}
 */
function callColouring(timeline, lanes) {
    const [all] = stripesOf(timeline, wholeSpan(timeline), 1);
    const ranked = mainCallsIn(timeline, lanes, all).map(each => each.call);
    const colourOf = call => CATEGORIES[ranked.indexOf(call)] || OTHER_CATEGORY;
    const entries = ranked.slice(0, CATEGORIES.length + 1).map((call, index) =>
        [index < CATEGORIES.length ? timeline.calls[call] : 'Others', css(colourOf(call))]);

    return {
        name: 'Calls',
        key: legend(entries),
        parts: (lane, stripe) => {
            const [main] = mainCallsIn(timeline, [lane], stripe);
            return main ? [[colourOf(main.call), main.share], [PALE, 1 - main.share]] : [[PALE, 1]];
        },
    };
}

/**
 * @param {Trace} trace
 * @param {Lane[]} lanes
 * @returns {Colouring[]}
 */
export function colourings(trace, lanes) {
    const activities = activitiesOf(trace);
    const ofDevices = trace.timeline.device_count > 0 ? DEVICE_ACTIVITIES.slice(0, 2) : [];
    const alone = ({name, colour}, index) => {
        const ramp = [PALE, index < 2 ? colour : INK];
        const parts = (lane, stripe, shares) =>
            [['device' in lane ? PALE : along(ramp, shares[index]), 1]];
        return {name, key: rampLegend(ramp, '0%', '100% of the time'), parts};
    };
    const isKnown = trace.has_states || trace.has_mpi || ofDevices.length > 0;

    return [
        isKnown && {
            name: 'All',
            key: activityLegend([...activities, ...ofDevices]),
            parts: (lane, stripe, shares) => activityParts(lane, shares),
        },
        ...activities.map((each, index) => trace.has_states && each && alone(each, index)),
        trace.timeline.calls.length > 0 && callColouring(trace.timeline, lanes),
    ].filter(Boolean);
}

/**
 * @param {Timeline} timeline
 * @param {Lane} lane
 * @param {Stripe} stripe
 * @returns {Tip}
 */
function describeCell(timeline, lane, stripe) {
    const shares = sharesIn(timeline, lane, stripe);
    const [main] = mainCallsIn(timeline, [lane], stripe);
    const isMerged = stripe.last > stripe.first || timeline.bins.width > 1;

    return {
        title: `${lane.name}, ${interval(stripe.start, stripe.end)}`,
        values: shares ? [
            ...lane.activities.map((each, index) => each && [each.name, percent(shares[index])]),
            main && [timeline.ranks.width > 1 ? `Main call of rank ${lane.rank}` : 'Main call',
                `${timeline.calls[main.call]}, ${isMerged && main.share < 1 ? 'at least ' : ''}` +
                percent(main.share)],
        ] : [['Not analysed', '']],
    };
}

/**
 * @param {Timeline} timeline
 * @param {Lane[]} lanes
 * @param {number} height
 * @returns {Axis}
 */
function laneAxis({ranks}, lanes, height) {
    const stride = Math.ceil(lanes.length * LABEL_PITCH / 2 / height);
    const tick = (lane, label) => ({at: 1 - lane / lanes.length, label});
    const ofRanks = roundValues(ranks.first, ranks.first + ranks.items - 1,
        height / LABEL_PITCH * ranks.count / lanes.length, 1)
        .map(rank => tick((rank - ranks.first + 0.5) / ranks.width, String(rank)));
    const ofDevices = lanes.slice(ranks.count).flatMap(({rank, device}, index) =>
        index % stride ? [] : [tick(ranks.count + index + 0.5, `GPU ${rank}.${device}`)]);

    return {
        title: ofDevices.length > 0 ? 'Rank, and GPU as rank.device' : 'Rank',
        ticks: [...ofRanks, ...ofDevices],
    };
}

/**
 * @param {Timeline} timeline
 * @param {Lane[]} lanes
 * @param {Span} span
 * @param {Colouring} colouring
 * @returns {HTMLElement}
 */
export function heatPlot(timeline, lanes, span, colouring) {
    const stripes = stripesOf(timeline, span, MOST_STRIPES);
    const height = clamp(2 * LABEL_PITCH * lanes.length, 90, 400);
    const x = linearAxis('Time', 'ns', span.start, span.end, innerWidth < 600 ? 3 : 8);
    const ends = stripe => [Math.max(x.place(stripe.start), 0), Math.min(x.place(stripe.end), 1)];
    const isStacked = lanes.length <= MOST_STACKED;
    const tall = (isStacked ? 0.9 : 1) / lanes.length;

    /** @param {Brush} brush */
    const paint = brush => lanes.forEach((lane, row) => stripes.forEach(stripe => {
        const shares = sharesIn(timeline, lane, stripe);
        const parts = shares ? colouring.parts(lane, stripe, shares) : [];
        const mixed = () => [[blend(parts.map(part => part[0]), parts.map(part => part[1])), 1]];
        const [left, right] = ends(stripe);
        let bottom = 1 - (row + 1) / lanes.length;

        for (const [colour, share] of isStacked || !shares ? parts : mixed()) {
            brush(colour, left, bottom, right - left, share * tall);
            bottom += share * tall;
        }
    }));
    const describe = (across, down) => describeCell(timeline,
        lanes[Math.floor(down * lanes.length)], stripes.find(each => x.place(each.end) > across));
    const middles = stripes.map(ends).map(([left, right]) => (left + right) / 2);

    return plot({
        x, y: laneAxis(timeline, lanes, height), height, describe, stops: lanes.map(() => middles),
        margin: timeline.device_count > 0 ? 76 : 44,
    }, painting(height, paint));
}
