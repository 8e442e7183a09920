// Useful time for each rank and thread.

import {ACTIVITY_COLOURS, activitiesOf, activityLegend} from './activities.js';
import {INK} from './colours.js';
import {evenStops} from './cursor.js';
import {disclosure, html, note, section} from './dom.js';
import {duration, percent, whole} from './format.js';
import {linearAxis, painting, plot, roundValues, rule} from './plot.js';
import {meterColumn, nameColumn, sortableTable, timeColumn} from './table.js';

const LOADS_HEIGHT = 200;
const MOST_NAMED_BARS = 24;

/**
 * @param {Trace} trace
 * @param {ThreadLoad} load
 * @returns {string}
 */
function threadName(trace, {rank, thread}) {
    return trace.threads > trace.ranks ? `rank ${rank} thread ${thread}` : `rank ${rank}`;
}

/**
 * @param {Trace} trace
 * @param {LoadBar} bar
 * @returns {string}
 */
function barName(trace, {first, last}) {
    return [first, last].filter(Boolean).map(end => threadName(trace, end)).join(' to ');
}

/**
 * @param {Trace} trace
 * @returns {Axis}
 */
function threadAxis({loads, ranks, threads}) {
    const tick = (index, label) => ({at: (index + 0.5) / loads.length, label});

    if (ranks > 1 && threads > ranks && threads <= MOST_NAMED_BARS) {
        const ticks = loads.map(({first}, index) => tick(index, `${first.rank}.${first.thread}`));
        return {title: 'Rank.thread', ticks};
    }

    const key = ranks > 1 ? 'rank' : 'thread';
    const end = bar => (bar.last || bar.first)[key];
    const values = roundValues(loads[0].first[key], end(loads[loads.length - 1]), 12, 1);
    return {
        title: ranks > 1 ? `Rank${threads > ranks ? ', with its threads in order' : ''}` : 'Thread',
        ticks: values.map(value => tick(loads.findIndex(bar => end(bar) >= value), `${value}`)),
    };
}

/**
 * @param {Trace} trace
 * @param {Axis} y
 * @param {Brush} brush
 */
function paintLoads({loads}, y, brush) {
    const pitch = 1 / loads.length;
    const gap = loads.length <= 128 ? 0.1 * pitch : 0;

    loads.forEach((bar, index) => {
        const draw = (colour, bottom, height) =>
            brush(colour, index * pitch + gap, bottom, pitch - 2 * gap, height);
        const useful = y.place(bar.useful_ns);

        draw(ACTIVITY_COLOURS[2], 0, 1);
        draw(ACTIVITY_COLOURS[0], 0, useful);
        draw(ACTIVITY_COLOURS[1], useful, y.place(bar.mpi_ns));
        for (const extreme of [bar.least, bar.most].filter(Boolean)) {
            draw(INK, y.place(extreme.useful_ns) - 1 / LOADS_HEIGHT, 2 / LOADS_HEIGHT);
        }
    });
}

/**
 * @param {Trace} trace
 * @param {LoadBar} bar
 * @returns {Tip}
 */
function describeLoad(trace, bar) {
    const time = value => `${duration(value)} (${percent(value / trace.analysed_ns)})`;
    const extreme = load => `${time(load.useful_ns)} on ${threadName(trace, load)}`;

    return {
        title: barName(trace, bar),
        values: [
            [bar.last ? 'Mean useful' : 'Useful', time(bar.useful_ns)],
            trace.has_mpi && [bar.last ? 'Mean MPI' : 'MPI', time(bar.mpi_ns)],
            bar.last && ['Least useful', extreme(bar.least)],
            bar.last && ['Most useful', extreme(bar.most)],
            [bar.last ? 'Its node' : 'Node', bar.host],
        ],
    };
}

/**
 * @param {Trace} trace
 * @returns {HTMLElement}
 */
function loadsTable(trace) {
    const {loads} = trace;
    const order = new Map(loads.map((bar, index) => [bar, index]));
    const columns = [
        {...nameColumn('Thread', bar => barName(trace, bar), bar => bar.host),
            value: bar => order.get(bar)},
        timeColumn('Useful', bar => bar.useful_ns),
        meterColumn('Of run', bar => bar.useful_ns / trace.analysed_ns),
        trace.has_mpi && timeColumn('MPI', bar => bar.mpi_ns),
        loads[0].last && timeColumn('Least useful', bar => (bar.least || bar.first).useful_ns),
        loads[0].last && timeColumn('Most useful', bar => (bar.most || bar.first).useful_ns),
    ].filter(Boolean);

    return sortableTable(columns, {rows: loads, total: loads.length}, {name: 'loads', by: 1});
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function loadsSection(trace) {
    const {loads} = trace;
    const mean = loads.reduce((sum, bar) => sum + bar.useful_ns * bar.threads, 0) / trace.threads;

    if (trace.threads < 2 || !(mean > 0)) {
        return null;
    }

    const busiest = loads.map(bar => bar.most || bar.first)
        .reduce((most, load) => load.useful_ns > most.useful_ns ? load : most);
    const y = linearAxis('Time', 'ns', 0, trace.analysed_ns);
    const stops = evenStops(loads.length);
    const describe = across => describeLoad(trace, loads[Math.floor(across * loads.length)]);

    return section('load', 'Load',
        note(`The useful time of each thread. The mean is ${duration(mean)}, dashed; the most is ` +
            `${duration(busiest.useful_ns)}, on ${threadName(trace, busiest)}.`,
        loads[0].last && `Each bar is the mean of ${whole(loads[0].threads)} threads, and its ` +
            'dark marks are their least and most.'),
        html('div.toolbar', activityLegend(activitiesOf(trace))),
        plot({x: threadAxis(trace), y, height: LOADS_HEIGHT, describe, stops},
            painting(LOADS_HEIGHT, brush => paintLoads(trace, y, brush)),
            rule(y.place(mean), true)),
        disclosure('loads', 'As a table', loadsTable(trace)));
}
