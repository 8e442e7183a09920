// What the hardware counted in each call site's computation, each OpenMP function and each node.

import {sitePlace} from './calls.js';
import {fill, html, menu, note, section} from './dom.js';
import {codePlace} from './format.js';
import {
    countColumn, efficiencyColumn, meterColumn, nameColumn, rankColumn, ratioColumn, sortableTable,
    timeColumn, wide,
} from './table.js';

/**
 * @typedef {Object} CodeCounters  Of the first sites or functions of their list.
 * @property {Row[]} rates  Each with the `slowness` that sets its slowest thread apart.
 * @property {Row[]} counters
 *
 * @typedef {Object} CodeKind
 * @property {'site' | 'function'} key  The column that numbers the code.
 * @property {string} title
 * @property {Row[]} codes
 * @property {function(Row): string} name
 * @property {function(Row): string} place
 */

/**
 * @param {CodeKind} kind
 * @param {Row[]} rows  Of counters or of rates.
 * @returns {List<Row>}  Those of the listed code, each with its `code`.
 */
function withCode({key, codes}, rows) {
    const joined = rows.map(row => ({...row, code: codes.find(code => code[key] === row[key])}))
        .filter(row => row.code);

    return {rows: joined, total: joined.length};
}

/**
 * @param {CodeKind} kind
 * @param {CodeCounters} measured
 * @returns {Child}
 */
function codeTables(kind, {rates, counters}) {
    if (counters.length === 0) {
        return null;
    }

    const codeColumn =
        nameColumn(kind.title, row => kind.name(row.code), row => kind.place(row.code));
    const counted = count => count < 0 ? null : count;
    const names = [...new Set(counters.map(row => row.name))];
    const table = html('div');
    const picker = menu(`Counter by ${kind.key}`, names, 0, index => fill(table, sortableTable([
        codeColumn,
        wide(countColumn('Count', row => counted(row.count))),
        timeColumn('Counted for', row => row.live_ns),
        efficiencyColumn('Rank balance', row => row.rank_balance),
        rankColumn('Most on rank', row => counted(row.max_rank)),
    ], withCode(kind, counters.filter(row => row.name === names[index])),
    {name: `${kind.key}-counters`, by: 1, first: 5})));

    return html('div',
        rates.length > 0 && sortableTable([
            codeColumn,
            wide(countColumn('Instructions', row => row.instructions)),
            ratioColumn('IPC', row => row.ipc),
            ratioColumn('Least IPC', row => row.min_ipc, 'Of any rank'),
            ratioColumn('GHz', row => row.frequency_ghz),
            nameColumn('The slowest differs by', row => row.slowness),
        ], withCode(kind, rates), {name: `${kind.key}-rates`, by: 1, first: 5}),
        html('div.toolbar', picker), table);
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function countersSection(trace) {
    const sites = codeTables(
        {key: 'site', title: 'Before', codes: trace.sites.rows, name: site => site.call,
            place: sitePlace}, trace.site_counters);
    const functions = codeTables(
        {key: 'function', title: 'Function', codes: trace.functions.rows, name: row => row.name,
            place: row => codePlace(row.location)}, trace.function_counters);

    return (sites || functions) && section('counters', 'Counters',
        note('In useful time, of the code that is most uneven or loses most time.'),
        sites && html('h3', 'By the MPI call that ends the computation'), sites,
        functions && html('h3', 'By OpenMP function'), functions);
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function hostsSection(trace) {
    const {host_loads: hosts, analysed_ns: analysed, ipc} = trace;

    return hosts.total > 1 && trace.has_states && section('hosts', 'Nodes',
        note('Of each node\'s mean thread.',
            ipc && 'A node with the same instructions and a lower IPC or clock is slow.'),
        sortableTable([
            nameColumn('Node', host => host.host),
            timeColumn('Useful', host => host.useful_mean_ns),
            meterColumn('Of run', host => host.useful_mean_ns / analysed),
            countColumn('Ranks', host => host.ranks),
            ...ipc ? [
                wide(countColumn('Instructions', host => host.instructions_mean)),
                ratioColumn('IPC', host => host.ipc),
                ratioColumn('GHz', host => host.frequency_ghz),
            ] : [],
        ], hosts, {name: 'hosts', by: 1}));
}
