// The OpenMP functions by the time that they lose, and their regions along the run.

import {BLUE, GREY, ORANGE, PALE, SKY, VERMILION, along, rampLegend} from './colours.js';
import {evenStops} from './cursor.js';
import {choice, fill, html, note, section} from './dom.js';
import {bandName, codePlace, counted, duration, interval, percent, whole} from './format.js';
import {linearAxis, painting, plot, rankAxis} from './plot.js';
import {
    countColumn, efficiencyColumn, meterColumn, nameColumn, shareColumn, sortableTable,
} from './table.js';

/**
 * @typedef {Object} Lanes
 * @property {Array<{name: string, ranks: number}>} lanes
 * @property {Array<Slice | 0>} slices  By lane and then time.
 * @property {Axis} y
 * @property {number} [margin]
 */

/** From a balance of 50% to one of 100%, so that it is warm below the acceptable 80%. */
const BALANCE_RAMP = [[120, 30, 0], VERMILION, ORANGE, [200, 200, 170], SKY, BLUE];
const LEAST_BALANCE = 0.5;

/** The share of its lane that even the briefest region fills. */
const LEAST_HEIGHT = 0.25;

/**
 * @param {Trace} trace
 * @returns {Lanes}
 */
function functionLanes({functions, regions, ranks}) {
    const names = functions.rows.slice(0, regions.functions).map(
        row => row.location ? `${row.name} ${codePlace(row.location)}` : row.name);

    if (functions.total > regions.functions) {
        names.push(counted(functions.total - regions.functions, 'other function'));
    }

    const ticks = names.map((label, index) => ({at: 1 - (index + 0.5) / names.length, label}));
    return {
        lanes: names.map(name => ({name, ranks})),
        slices: regions.by_function,
        y: {title: 'Function', ticks},
        margin: 230,
    };
}

/**
 * @param {Trace} trace
 * @returns {Lanes}
 */
function rankLanes({regions: {ranks, by_rank: slices}}) {
    const lanes = Array.from({length: ranks.count}, (_, band) => ({
        name: bandName(ranks, band),
        ranks: Math.min(ranks.width, ranks.items - band * ranks.width),
    }));

    return {lanes, slices, y: rankAxis('Rank', ranks, 12, true)};
}

/**
 * @param {Regions} regions
 * @param {Lanes} view
 * @returns {HTMLElement}
 */
function lanesPlot({start_ns: start, slice_ns: step, slices: columns}, {lanes, slices, y, margin}) {
    const height = Math.min(Math.max(28 * lanes.length, 56), 400);
    const busy = (lane, time) => time / (step * lanes[lane].ranks);

    /** @param {Brush} brush */
    const paint = brush => lanes.forEach((_, lane) => {
        const bottom = 1 - (lane + 1) / lanes.length;
        const full = 0.88 / lanes.length;

        brush(PALE, 0, bottom, 1, full);
        slices.slice(lane * columns, (lane + 1) * columns).forEach((slice, column) => {
            if (slice) {
                const [, time, balance] = slice;
                const position = (balance / 1000 - LEAST_BALANCE) / (1 - LEAST_BALANCE);
                brush(balance === null ? GREY : along(BALANCE_RAMP, position), column / columns,
                    bottom, 1 / columns, full * Math.max(busy(lane, time), LEAST_HEIGHT));
            }
        });
    });

    /** @type {function(number, number): Tip} */
    const describe = (across, down) => {
        const lane = Math.floor(down * lanes.length);
        const column = Math.floor(across * columns);
        const [count, time, balance, rank, region] = slices[lane * columns + column] || [0];
        return {
            title: lanes[lane].name,
            values: [
                ['Time', interval(start + column * step, start + (column + 1) * step)],
                ['Regions', whole(count)],
                count && ['Share of the time', percent(busy(lane, time))],
                count && ['Balance', percent(balance === null ? null : balance / 1000)],
                count && [count > 1 ? 'Most uneven' : 'It is', `region ${region} of rank ${rank}`],
            ],
        };
    };

    const x = linearAxis('Time', 'ns', start, start + columns * step, 8);
    const stops = evenStops(columns, lanes.length);
    return plot({x, y, height, margin, describe, stops}, painting(height, paint));
}

/**
 * @param {Trace} trace
 * @returns {Child[]}
 */
function regionsChart(trace) {
    const {regions} = trace;
    const chart = html('div');
    const buttons = choice('regions', ['By function', 'By rank'], chosen =>
        fill(chart, lanesPlot(regions, [functionLanes, rankLanes][chosen](trace))));

    return [
        html('h3', 'Regions along the run'),
        note(`Regions are summed in ${whole(regions.slices)} slices of ` +
            `${duration(regions.slice_ns)}. Height is the share of a slice spent in them, drawn ` +
            'as a quarter at least. Colour is their balance: the useful time of the mean thread ' +
            'over that of the busiest.',
        regions.ranks.width > 1 && `By rank, each lane sums ${whole(regions.ranks.width)} ranks.`),
        html('div.toolbar', buttons, rampLegend(BALANCE_RAMP, 'Balance 50% or less', '100%')),
        chart,
    ];
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function regionsSection(trace) {
    const columns = [
        nameColumn('Function', row => row.name, row => codePlace(row.location)),
        meterColumn('Run lost', row => row.lost_share, 'To imbalance and overhead together'),
        shareColumn('To imbalance', row => row.imbalance_share),
        shareColumn('Of run', row => row.time_ns / (trace.analysed_ns * trace.ranks)),
        efficiencyColumn('Efficiency', row => row.efficiency, 'Mean useful time over length'),
        efficiencyColumn('Thread balance', row => row.thread_balance),
        trace.ranks > 1 && efficiencyColumn('Rank balance', row => row.rank_balance),
        countColumn('Regions', row => row.instances),
    ].filter(Boolean);

    return trace.functions.total > 0 && section('openmp', 'OpenMP',
        note('The outlined functions, by the share of the run that their regions lose.'),
        sortableTable(columns, trace.functions, {name: 'openmp', by: 1}),
        ...trace.regions ? regionsChart(trace) : []);
}
