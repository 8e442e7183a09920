// The sections of a trace, in order, and its POP tree.

import {callsSection, otherCallsSection, waitsSection} from './calls.js';
import {ACCEPTABLE, tone} from './colours.js';
import {countersSection, hostsSection} from './counters.js';
import {html, note, section} from './dom.js';
import {eventsSection, samplesSection} from './events.js';
import {counted, decimal, duration, interval, percent, whole} from './format.js';
import {gpusSection} from './gpus.js';
import {loadsSection} from './loads.js';
import {messagesSection} from './messages.js';
import {phasesSection} from './phases.js';
import {regionsSection} from './regions.js';
import {facts, findings} from './summary.js';
import {meter, treeRow} from './table.js';
import {timelineSection} from './timeline.js';

/**
 * @param {string} title
 * @param {Factor[]} factors
 * @returns {HTMLElement}
 */
function popTree(title, factors) {
    const rows = factors.map(factor => treeRow(factor,
        html(`td.${tone(factor.value)}`, percent(factor.value)),
        html('td', factor.value !== null && meter(factor.value, tone(factor.value))),
        html('td.name.faint', factor.loss)));
    const head = html('tr', html('th.name', title), html('th', 'Value'), html('th'),
        html('th.name', 'What lowers it'));

    return html('div.scroller',
        html('table.tree.pop', html('thead', head), html('tbody', ...rows)));
}

/**
 * @param {Trace} trace
 * @returns {Child}
 */
function popSection(trace) {
    const sides = [['Host', trace.factors], ['Devices', trace.device_factors]]
        .filter(([, factors]) => factors.length > 0);
    const trees = sides.length > 1 ? html('div.columns', ...sides.map(side => popTree(...side))) :
        sides.length > 0 && popTree('Factor', sides[0][1]);

    return trees && section('efficiency', 'Efficiency',
        note(`The POP hierarchy in the ${trace.model} model. Each factor is made of those ` +
            `indented below it. One under ${100 * ACCEPTABLE}%, the mark, needs attention.`),
        trees);
}

/**
 * @param {Trace} trace
 * @returns {HTMLElement}
 */
function windowNote({window: flags, hull: [start, end], window_count: count}) {
    return html('p.note', 'Only a part of the trace was analysed: ',
        count > 1 && `${counted(count, 'span')} `, `from ${interval(start, end, 3)}. `,
        'It was chosen with ', html('code', flags), '.');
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
            trace.gpus && trace.gpus.devices.total && ['GPUs', whole(trace.gpus.devices.total)],
            ['Nodes', whole(trace.hosts)],
            trace.ipc && ['IPC', decimal(trace.ipc)],
            trace.gigahertz && ['Frequency', `${decimal(trace.gigahertz)} GHz`],
        ]),
        trace.window && windowNote(trace),
        ...findings(trace),
        popSection(trace),
        gpusSection(trace),
        phasesSection(trace),
        timelineSection(trace),
        loadsSection(trace),
        hostsSection(trace),
        regionsSection(trace),
        callsSection(trace),
        waitsSection(trace),
        countersSection(trace),
        messagesSection(trace),
        otherCallsSection(trace),
        eventsSection(trace),
        samplesSection(trace),
    ];
}
