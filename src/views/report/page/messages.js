// The message matrix.

import {BLUE, SKY, along, rampLegend} from './colours.js';
import {evenStops} from './cursor.js';
import {choice, fill, html, note, section} from './dom.js';
import {bandName, counted, quantity, whole} from './format.js';
import {painting, plot, rankAxis} from './plot.js';
import {columnKind, countColumn, nameColumn, sortableTable} from './table.js';

/** @typedef {{sender: number, receiver: number, count: number, bytes: ?number}} Traffic */

const TRAFFIC_RAMP = [[214, 234, 247], SKY, BLUE, [8, 40, 75]];

/**
 * @param {Bands} ranks
 * @param {Traffic[]} cells
 * @param {'bytes' | 'count'} measure
 * @returns {Child[]}  The legend and the plot.
 */
function matrixPlot(ranks, cells, measure) {
    const side = ranks.count;
    const unit = measure === 'bytes' ? 'bytes' : '';
    const values = cells.map(cell => cell[measure]).filter(value => value > 0);
    const low = Math.min(...values);
    const high = Math.max(...values);

    // Against zero while the values are alike, so that a small difference stays small.
    const isLogarithmic = high > 100 * low;
    const position = value => isLogarithmic ?
        Math.log(Math.max(value, low) / low) / Math.log(high / low) : value / Math.max(high, 1);
    const gap = side <= 32 ? 0.03 : 0;

    /** @param {Brush} brush */
    const paint = brush => cells.forEach(cell => brush(
        along(TRAFFIC_RAMP, cell[measure] === null ? 1 : position(cell[measure])),
        (cell.receiver + gap) / side, 1 - (cell.sender + 1 - gap) / side,
        (1 - 2 * gap) / side, (1 - 2 * gap) / side));

    /** @type {function(number, number): Tip} */
    const describe = (across, down) => {
        const sender = Math.floor(down * side);
        const receiver = Math.floor(across * side);
        const cell = cells.find(each => each.sender === sender && each.receiver === receiver);
        return {
            title: `${bandName(ranks, sender)} \u2192 ${bandName(ranks, receiver)}`,
            values: [
                ['Messages', whole(cell ? cell.count : 0)],
                cell && ['Size', quantity(cell.bytes, 'bytes')],
            ],
        };
    };

    const x = rankAxis('Receiving rank', ranks, 7, false);
    const y = rankAxis('Sending rank', ranks, 7, true);
    return [
        rampLegend(TRAFFIC_RAMP, isLogarithmic ? `Log scale, ${quantity(low, unit)}` : '0',
            quantity(high, unit)),
        plot({x, y, describe, stops: evenStops(side, side)}, painting(512, paint)),
    ];
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function messagesSection({messages: {ranks, cells: packed}}) {
    if (packed.length === 0) {
        return null;
    }

    const cells = packed.map(([index, count, bytes]) =>
        ({sender: Math.floor(index / ranks.count), receiver: index % ranks.count, count, bytes}));
    const total = measure => cells.map(cell => cell[measure])
        .reduce((sum, value) => sum + (value === null ? NaN : value), 0);
    const key = html('span.legend');
    const chart = html('div');
    const buttons = choice('messages', ['Size', 'Count'], chosen => {
        const [ramp, matrix] = matrixPlot(ranks, cells, chosen === 0 ? 'bytes' : 'count');
        fill(key, ramp);
        fill(chart, matrix);
    });

    const sizeColumn = columnKind(bytes => html('td', quantity(bytes, 'bytes')));
    const bandColumn = (title, end) =>
        ({...nameColumn(title, cell => bandName(ranks, cell[end])), value: cell => cell[end]});
    const table = sortableTable([
        bandColumn('From', 'sender'),
        bandColumn('To', 'receiver'),
        sizeColumn('Size', cell => cell.bytes),
        countColumn('Messages', cell => cell.count),
    ], {rows: cells, total: cells.length}, {name: 'messages', by: 2, first: 14});

    return section('messages', 'Messages',
        note(`${counted(total('count'), 'point-to-point message')}, of ` +
            `${quantity(total('bytes'), 'bytes')} in all.`,
        ranks.width > 1 && `Each cell sums ${whole(ranks.width)} senders by as many receivers.`),
        html('div.columns', html('div', html('div.toolbar', buttons, key), chart), table));
}
