// The tasks of an HTGS graph, in its colours.

import {legend} from './colours.js';
import {html, note, section, styled} from './dom.js';
import {quantity, whole} from './format.js';
import {byRun} from './runs.js';
import {findings} from './summary.js';
import {countColumn, meter, nameColumn, sortableTable} from './table.js';

/** In the order of a task's figures. */
const TASK_FIGURES = [
    ['Compute', 'us'], ['Wait', 'us'], ['Longest queue', ''], ['Memory wait', 'us'],
];
const FIRST_TASKS = 30;

/**
 * @param {string[]} figure  Its title and unit.
 * @param {number} index
 * @returns {Column}
 */
function figureColumn([title, unit], index) {
    const value = task => task.figures[index].value < 0 ? null : task.figures[index].value;

    /** @param {Task} task */
    const cell = task => {
        const {reference, colour} = task.figures[index];
        const bar = styled(meter(value(task) / reference), {'--tone': colour});
        return html('td.figure', quantity(value(task), unit), bar);
    };

    return {title, value, cell};
}

/**
 * @param {TaskGraph} graph
 * @returns {Child[]}
 */
function drawTasks(graph) {
    const columns = [
        nameColumn('Task', task => task.name, task => task.cluster && `in ${task.cluster}`),
        countColumn('Threads', task => task.threads),
        ...TASK_FIGURES.map(figureColumn),
    ];

    return [
        ...findings({cautions: [], findings: graph.findings, evidence: graph.evidence}, 'us'),
        note('Times are means over a task\'s threads, and bars have the colours of HTGS.',
            'Compute is a share of the graph\'s time, and the others of their largest value.'),
        sortableTable(columns, graph, {name: 'tasks', by: 2, first: FIRST_TASKS}),
    ];
}

/**
 * @param {Profile} profile
 * @returns {HTMLElement}
 */
export function tasksSection(profile) {
    const {task_graphs: {rows, total}, task_scale: scale} = profile;
    const labels = scale.map((_, step) => `${10 * step - 9}\u2013${10 * step}%`);

    labels[0] = 'Under 1%';
    labels[scale.length - 1] = 'More';
    return section('tasks', 'Tasks',
        rows.length < total &&
            note(`The page holds ${whole(rows.length)} of ${whole(total)} runs.`),
        ...byRun('Graph', profile, rows, ([graph]) => drawTasks(graph)),
        html('div.toolbar',
            legend([['None', 'black'], ...scale.map((colour, step) => [labels[step], colour])])));
}
