// The tables of a trace's GPUs.

import {slug} from './address.js';
import {html, note, section} from './dom.js';
import {quantity} from './format.js';
import {
    columnKind, countColumn, meterColumn, nameColumn, rankColumn, shareColumn, sortableTable,
    timeColumn,
} from './table.js';

/**
 * @typedef {Object} Gpus
 * @property {List<Row>} devices  Each once, under its first rank.
 * @property {List<Row>} kernels
 * @property {List<Row>} copies
 * @property {List<Row>} calls
 * @property {List<Row>} gaps  Their `activity` is a phrase.
 */

const SECOND_NS = 1e9;

const bytesColumn = columnKind(bytes => html('td', quantity(bytes, 'bytes')));

/**
 * @param {number} part
 * @param {number} whole
 * @returns {?number}
 */
function ratio(part, whole) {
    return whole > 0 ? part / whole : null;
}

/**
 * @param {string} title
 * @param {string} caption
 * @param {List<Row>} list
 * @param {number} by  The column that it is sorted by at first.
 * @param {Column[]} columns
 * @returns {Child}
 */
function subsection(title, caption, list, by, columns) {
    return list.total > 0 && html('div',
        html('h3', title), note(caption),
        sortableTable(columns, list, {name: slug(title), by, first: 5}));
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function gpusSection({gpus, analysed_ns: analysed, threads}) {
    if (!gpus) {
        return null;
    }

    const ofDevices = row => ratio(row.total_ns, analysed * gpus.devices.total);
    const idle = row => analysed - row.shared_kernel_ns - row.shared_transfer_ns;
    const transfers = row => row.shared_hidden_ns + row.shared_transfer_ns;
    const place = [rankColumn('Rank', row => row.rank), rankColumn('Device', row => row.device)];

    return section('devices', 'GPUs',
        subsection('Devices', 'The others wait for the one with the most time in kernels. A ' +
            'device that ranks share is listed under the lowest.', gpus.devices, 2, [
            ...place,
            meterColumn('Kernels', row => ratio(row.shared_kernel_ns, analysed)),
            shareColumn('Only transfers', row => ratio(row.shared_transfer_ns, analysed)),
            shareColumn('Idle', row => ratio(idle(row), analysed)),
            shareColumn('Transfers hidden', row => ratio(row.shared_hidden_ns, transfers(row))),
        ]),
        subsection('Kernels', 'A share is of the time of all devices.', gpus.kernels, 1, [
            nameColumn('Kernel', row => row.name,
                row => row.kind === 'communication' ? row.kind : ''),
            meterColumn('Of run', ofDevices),
            timeColumn('Total', row => row.total_ns),
            countColumn('Count', row => row.count),
            timeColumn('Mean', row => ratio(row.total_ns, row.count)),
            timeColumn('Longest', row => row.max_ns),
        ]),
        subsection('Copies', 'The rate is that of the copies that state a size.', gpus.copies, 1, [
            nameColumn('Direction', row => row.direction.replaceAll('_', ' ')),
            meterColumn('Of run', ofDevices),
            timeColumn('Total', row => row.total_ns),
            countColumn('Count', row => row.count),
            bytesColumn('Size', row => row.bytes > 0 ? row.bytes : null),
            bytesColumn('Per second', row => ratio(row.bytes * SECOND_NS, row.sized_ns)),
        ]),
        subsection('Runtime calls', 'A share is of the time of all threads.', gpus.calls, 1, [
            nameColumn('Call', row => row.name, row => row.role),
            meterColumn('Of run', row => ratio(row.total_ns, analysed * threads)),
            timeColumn('Total', row => row.total_ns),
            countColumn('Calls', row => row.count),
        ]),
        subsection('Idle gaps', 'The longest of each device.', gpus.gaps, 1, [
            nameColumn('The host is mostly', row => row.activity),
            timeColumn('Idle', row => row.idle_ns),
            timeColumn('From', row => row.start_ns),
            ...place,
        ]));
}
