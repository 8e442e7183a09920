// The spread of the chosen node across ranks.

import {BLUE, INK, SKY, css, legend} from './colours.js';
import {evenStops} from './cursor.js';
import {html, note} from './dom.js';
import {quantity, whole} from './format.js';
import {linearAxis, painting, plot, roundValues, rule} from './plot.js';
import {measureName} from './tree.js';

/** @typedef {{mean: ?number, least: ?number, most: ?number}} BandValue */

const SPREAD_HEIGHT = 170;

/**
 * What the members of a profile's spreads are.
 * @param {Profile} profile
 * @returns {string}
 */
export function memberNoun({spreads, runs, ranks, jobs}) {
    if (spreads.is_by_thread) {
        return 'thread';
    }
    if (jobs) {
        return 'job';
    }
    return ranks === runs.total ? 'run' : 'rank';
}

/**
 * @param {Profile} profile
 * @param {Member} member
 * @returns {string}
 */
function memberName(profile, {run, rank, thread}) {
    const noun = memberNoun(profile);
    const path = run in profile.runs.rows ? ` (${profile.runs.rows[run].path})` : '';

    if (noun === 'run') {
        return `run ${run}${path}`;
    }
    const name = `${noun} ${noun === 'thread' ? thread : rank}`;
    return profile.runs.total > 1 ? `${name} of run ${run}${path}` : name;
}

/**
 * @param {Profile} profile
 * @returns {Axis}
 */
function memberAxis(profile) {
    const {bands, ends} = profile.spreads;
    const noun = memberNoun(profile);
    const hasRuns = profile.runs.total > 1;
    const key = hasRuns ? 'run' : {thread: 'thread'}[noun] || 'rank';
    const values = roundValues(ends[0][key], ends[ends.length - 1][key], 12, 1);
    const ticks = values.flatMap(value => {
        const band = ends.findIndex((end, index) => index % 2 === 1 && end[key] >= value) >> 1;
        const isHeld = ends[2 * band][key] <= value;
        return isHeld ? [{at: (band + 0.5) / bands.count, label: String(value)}] : [];
    });

    if (hasRuns && noun !== 'run') {
        return {title: `Run, with its ${noun}s in order`, ticks};
    }
    return {title: noun[0].toUpperCase() + noun.slice(1), ticks};
}

/**
 * @param {Spreads} spreads
 * @param {TreeNode} node
 * @param {number} metric
 * @returns {{mean: ?number, values: BandValue[]}}  Without values if the page does not hold them.
 */
function findSeries({bands, series}, node, metric) {
    const [, , overall, ...packed] =
        series.find(each => each[0] === node.id && each[1] === metric) || [];
    const stride = bands.width > 1 ? 3 : 1;
    const values = Array.from({length: packed.length / stride}, (_, band) => {
        const [mean, least = mean, most = mean] = packed.slice(band * stride, (band + 1) * stride);
        return {mean, least, most};
    });

    return {mean: overall, values};
}

/**
 * @param {Array<{name: string, colour: Colour, values: BandValue[]}>} layers  The hindmost first.
 * @param {Bands} bands
 * @param {Axis} y
 * @param {Brush} brush
 */
function paintSpread(layers, bands, y, brush) {
    const pitch = 1 / bands.count;
    const draw = (colour, band, from, to) => brush(colour, (band + 0.1) * pitch,
        Math.min(from, to), 0.8 * pitch, Math.abs(to - from));

    for (const {colour, values} of layers) {
        values.forEach(({mean}, band) => draw(colour, band, y.place(0), y.place(mean)));
    }
    layers[0].values.forEach(({mean, least, most}, band) => {
        for (const extreme of bands.width > 1 && mean !== null ? [least, most] : []) {
            const at = Math.min(Math.max(y.place(extreme), 0.006), 0.994);
            draw(INK, band, at - 0.006, at + 0.006);
        }
    });
}

/**
 * @param {Profile} profile
 * @param {Measure} measure
 * @param {TreeNode} node
 * @returns {Child[]}
 */
export function spreadChart(profile, measure, node) {
    const {bands, ends} = profile.spreads;
    const noun = memberNoun(profile);
    const layers = [
        {name: 'Total', colour: SKY, ...findSeries(profile.spreads, node, measure.inclusive)},
        {name: 'Self', colour: BLUE, ...findSeries(profile.spreads, node, measure.self)},
    ].filter(layer => layer.values.some(value => value.least || value.most));

    if (layers.length === 0) {
        return [note('This node has no values of its own, or is not among the costliest, whose ' +
            'spreads the page holds. \'shardprof show RESULT.h5 values\' has them all.')];
    }

    const spell = value => quantity(value, measure.unit);
    const {mean} = layers[0];
    const known = layers[0].values.filter(value => value.mean !== null);
    const size = band => Math.min(bands.width, bands.items - band * bands.width);
    const least = Math.min(...known.map(value => value.least));
    const most = Math.max(...known.map(value => value.most));
    const y = linearAxis(measureName(measure), measure.unit,
        Math.min(least, 0), 1.05 * Math.max(most, 0));
    const stops = evenStops(bands.count);

    /** @type {function(number): Tip} */
    const describe = across => {
        const band = Math.floor(across * bands.count);
        const names = ends.slice(2 * band, 2 * band + 2).map(end => memberName(profile, end));
        return {
            title: size(band) > 1 ? names.join(' to ') : names[0],
            values: layers.map(({name, values: {[band]: value}}) => [name, spell(value.mean) +
                (size(band) > 1 ? `, from ${spell(value.least)} to ${spell(value.most)}` : '')]),
        };
    };

    return [
        html('div.toolbar',
            html('span.faint', `Least ${spell(least)}, mean ${spell(mean)} (dashed), most ` +
                `${spell(most)}${profile.jobs ? ', of the jobs that have it' : ''}.`,
            bands.width > 1 && ' Each bar is the mean of ' +
                `${whole(bands.width)} ${noun}s, and its dark marks are their least and most.`),
            legend(layers.map(layer => [layer.name, css(layer.colour)]))),
        plot({x: memberAxis(profile), y, height: SPREAD_HEIGHT, describe, stops},
            painting(SPREAD_HEIGHT, brush => paintSpread(layers, bands, y, brush)),
            rule(y.place(mean), true)),
    ];
}
