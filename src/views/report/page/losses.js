// Several traces: the call sites, and the OpenMP functions, that lose the time as the run grows.

import {sitePlace} from './calls.js';
import {html, note, section} from './dom.js';
import {codePlace} from './format.js';
import {efficiencyColumn, nameColumn, sortableTable, timeColumn} from './table.js';

/**
 * As in `scaling --by`. A row has the loss of each run, and the other figures of the ranked one.
 * @typedef {List<Row> & {by: string, ranked_run: number, gaps: string[]}} CodeLosses
 */

const LOSS_KINDS = {
    site: {
        title: 'By call site', noun: 'Site', waiting: 'In the call',
        rest: 'Neither useful nor in MPI', name: row => row.call, place: sitePlace,
    },
    function: {
        title: 'By OpenMP function', noun: 'Function', waiting: 'Idle',
        rest: 'Outside the regions', name: row => row.caller, place: row => codePlace(row.location),
    },
};

/** The table has a column for at most so many other runs than the ranked one. */
const MOST_OTHER_RUNS = 3;

/**
 * @param {CodeLosses} losses
 * @param {number} reference
 * @param {string[]} names  Of the runs.
 * @returns {Child}
 */
function lossesTable(losses, reference, names) {
    const kind = LOSS_KINDS[losses.by];
    const lostIn = run => timeColumn(`Lost in ${names[run]}`, row => row.lost_ns[run]);
    const others = [...names.keys()].filter(run => run !== reference && run !== losses.ranked_run)
        .slice(-MOST_OTHER_RUNS);
    const hasCounters = losses.rows.some(row => row.instruction_scalability !== null);

    return losses.total > 1 && html('div', html('h3', kind.title),
        losses.gaps.length > 0 && note(`${losses.gaps.join('; ')}.`),
        sortableTable([
            nameColumn(kind.noun, row => row.is_rest ? kind.rest : kind.name(row), kind.place),
            ...[...others, losses.ranked_run].map(lostIn),
            timeColumn('Computing', row => row.computing_ns),
            timeColumn(kind.waiting, row => row.waiting_ns),
            ...hasCounters ? [
                efficiencyColumn('Instruction scalability', row => row.instruction_scalability),
                efficiencyColumn('IPC scalability', row => row.ipc_scalability),
            ] : [],
        ], losses, {name: `${losses.by}-losses`, by: 1 + others.length, first: 5}));
}

/**
 * @param {Scaling} scaling
 * @param {string[]} names  Of the runs.
 * @returns {Child}
 */
export function lossesSection({losses, reference}, names) {
    const tables = losses.map(each => lossesTable(each, reference, names));

    return tables.some(Boolean) && section('losses', 'Scaling by code',
        note(`The time that the mean rank loses against perfect scaling from ${names[reference]}.`,
            `The parts of a loss are those of ${names[losses[0].ranked_run]}.`),
        ...tables);
}
