// The sections of a trace, in order, and its POP tree.

import {callsSection, otherCallsSection, waitsSection} from './calls.js';
import {ACCEPTABLE, tone} from './colours.js';
import {html, note, section} from './dom.js';
import {decimal, duration, percent, whole} from './format.js';
import {loadsSection} from './loads.js';
import {messagesSection} from './messages.js';
import {phasesSection} from './phases.js';
import {regionsSection} from './regions.js';
import {facts, findings} from './summary.js';
import {meter, treeRow} from './table.js';
import {timelineSection} from './timeline.js';

/**
 * @param {Trace} trace
 * @returns {Child}
 */
function popSection(trace) {
    const rows = trace.factors.map(factor => treeRow(factor,
        html(`td.${tone(factor.value)}`, percent(factor.value)),
        html('td', factor.value !== null && meter(factor.value, tone(factor.value))),
        html('td.name.faint', factor.loss)));
    const head = html('tr', html('th.name', 'Factor'), html('th', 'Value'), html('th'),
        html('th.name', 'What lowers it'));

    return rows.length > 0 && section('efficiency', 'Efficiency',
        note(`The POP hierarchy in the ${trace.model} model. Each factor is made of those ` +
            `indented below it. One under ${100 * ACCEPTABLE}%, the mark, needs attention.`),
        html('div.scroller', html('table.tree.pop', html('thead', head), html('tbody', ...rows))));
}

/**
 * @param {Trace} trace
 * @returns {Child[]}
 */
export function traceSections(trace) {
    return [
        facts([
            ['Duration', duration(trace.duration_ns)],
            trace.window && ['Analysed', duration(trace.analysed_ns)],
            'ideal_duration_ns' in trace &&
                ['On an ideal network', duration(trace.ideal_duration_ns)],
            ['Ranks', whole(trace.ranks)],
            ['Threads', whole(trace.threads)],
            ['Nodes', whole(trace.hosts)],
            trace.ipc && ['IPC', decimal(trace.ipc)],
            trace.gigahertz && ['Frequency', `${decimal(trace.gigahertz)} GHz`],
        ]),
        trace.window && note(`All figures are for the window ${trace.window}.`),
        ...findings(trace),
        popSection(trace),
        phasesSection(trace),
        timelineSection(trace),
        loadsSection(trace),
        regionsSection(trace),
        callsSection(trace),
        waitsSection(trace),
        messagesSection(trace),
        otherCallsSection(trace),
    ];
}
