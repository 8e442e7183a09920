// The tables of MPI calls, of the waits within them, and of user functions.

import {html, note, section} from './dom.js';
import {codePlace, duration} from './format.js';
import {
    countColumn, efficiencyColumn, meterColumn, nameColumn, rankColumn, sortableTable, timeColumn,
} from './table.js';

/**
 * @param {string} noun
 * @param {List<Row>} calls
 * @param {number} available  All the time in which they could have run.
 * @returns {HTMLElement}
 */
function callsTable(noun, calls, available) {
    return sortableTable([
        nameColumn(noun, row => row.name, row => row.kind === 'task' ? 'task' : ''),
        meterColumn('Of run', row => row.total_ns / available),
        timeColumn('Total', row => row.total_ns),
        countColumn('Calls', row => row.count),
        timeColumn('Shortest', row => row.min_ns),
        timeColumn('Mean', row => row.mean_ns),
        timeColumn('Longest', row => row.max_ns),
    ], calls, {by: 1});
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function callsSection(trace) {
    return trace.mpi_calls.total > 0 && section('mpi', 'MPI calls',
        note('Summed over the ranks. A share is of all the time that the ranks had.'),
        callsTable('Call', trace.mpi_calls, trace.analysed_ns * trace.ranks));
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function otherCallsSection(trace) {
    return trace.other_calls.total > 0 && section('functions', 'Functions and tasks',
        note('With their nested calls. A share is of all the time that the threads had.'),
        callsTable('Function', trace.other_calls, trace.analysed_ns * trace.threads));
}

/**
 * @param {{caller: string, location: string}} site
 * @returns {string}
 */
export function sitePlace({caller, location}) {
    return [caller && `in ${caller}`, location && `at ${codePlace(location)}`].join(' ').trim();
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function waitsSection(trace) {
    const excess = site =>
        site.rank_balance === null ? 0 : site.max_rank_useful_ns * (1 - site.rank_balance);
    const sites = trace.sites.rows.some(excess) && html('div',
        html('h3', 'Uneven computation'),
        note('By the MPI call that ends it. Excess is the slowest rank less the mean.'),
        sortableTable([
            nameColumn('Before', site => site.call, sitePlace),
            timeColumn('Excess', excess),
            efficiencyColumn('Balance', site => site.rank_balance),
            timeColumn('Slowest', site => site.max_rank_useful_ns),
            rankColumn('On rank', site => site.max_rank),
        ], trace.sites, {name: 'sites', by: 1, first: 5}));
    const lateRanks = trace.late_ranks.rows.some(late => late.caused_ns > 0) && html('div',
        html('h3', 'Late ranks'),
        note('Time in MPI calls before a partner had arrived.'),
        sortableTable([
            rankColumn('Rank', late => late.rank),
            timeColumn('Others waited', late => late.caused_ns),
            meterColumn('Of run', late => late.caused_ns / (trace.analysed_ns * trace.ranks)),
            timeColumn('It waited', late => late.waited_ns),
            nameColumn('Others waited most in', late => late.call,
                late => late.call && duration(late.call_caused_ns)),
        ], trace.late_ranks, {name: 'late', by: 1, first: 5}));

    return (sites || lateRanks) && section('waits', 'Waits', sites, lateRanks);
}
