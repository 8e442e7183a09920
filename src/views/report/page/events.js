// The program's own events, the efficiencies of `reduce --by-event`, and the samples.

import {html, note, section} from './dom.js';
import {counted} from './format.js';
import {
    countColumn, efficiencyColumn, meterColumn, nameColumn, ratioColumn, sortableTable, timeColumn,
} from './table.js';

/**
 * @param {Trace} trace
 * @returns {Child}
 */
function eventEfficiencies({event_efficiency: values, ipc}) {
    return values.total > 0 && html('div',
        html('h3', `Efficiency by the value of event ${values.rows[0].type}`),
        sortableTable([
            nameColumn('Value', row => row.name),
            timeColumn('Time', row => row.time_ns),
            efficiencyColumn('Parallel efficiency', row => row.parallel_efficiency),
            efficiencyColumn('Load balance', row => row.load_balance),
            efficiencyColumn('Communication', row => row.communication_efficiency),
            countColumn('Ranks', row => row.ranks),
            ...ipc ? [ratioColumn('IPC', row => row.ipc)] : [],
        ], values, {name: 'event-efficiency', by: 1}));
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function eventsSection(trace) {
    const {events, analysed_ns: analysed, threads} = trace;

    return events.total + trace.event_efficiency.total > 0 && section('events', 'Events',
        note('How long each labelled value held, summed over the threads.'),
        events.total > 0 && sortableTable([
            nameColumn('Value', event => event.name, event => event.type_name),
            timeColumn('Held', event => event.total_ns),
            meterColumn('Of run', event => event.total_ns / (analysed * threads)),
            countColumn('Times set', event => event.count),
        ], events, {name: 'events', by: 1}),
        eventEfficiencies(trace));
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
export function samplesSection({samples, sample_count: count}) {
    return samples.total > 0 && section('samples', 'Samples',
        note(`The functions in which the tracer's ${counted(count, 'sample')} fell.`),
        sortableTable([
            nameColumn('Function', row => row.name),
            countColumn('Samples', row => row.count),
            meterColumn('Share', row => row.count / count),
        ], samples, {name: 'samples', by: 1}));
}
