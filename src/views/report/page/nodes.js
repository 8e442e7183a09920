// The tables of a profile's nodes and functions.

import {html} from './dom.js';
import {describeNode} from './flame.js';
import {decimal, percent, quantity} from './format.js';
import {columnKind, countColumn, meter, nameColumn, rankColumn, sortableTable} from './table.js';
import {withTooltip} from './tooltip.js';
import {hasShares, labelHolds} from './tree.js';

const FIRST_NODES = 15;

/**
 * @param {Measure} measure
 * @returns {Column[]}
 */
function valueColumns(measure) {
    const valueColumn = columnKind(value => html('td', quantity(value, measure.unit),
        hasShares(measure) && value !== null &&
            html('span.share', percent(value / measure.total)),
        meter(Math.abs(value / measure.total))));

    return [
        measure.self >= 0 && valueColumn('Self', row => row.self, 'Without its callees'),
        valueColumn('Total', row => row.total, 'With its callees'),
    ].filter(Boolean);
}

/**
 * Those that have something to say of this tree.
 * @param {Profile} profile
 * @param {Tree} tree
 * @returns {Column[]}
 */
function balanceColumns(profile, {measure, nodes}) {
    const ratioColumn = columnKind(ratio => html('td', decimal(ratio)));
    const hasRanks = profile.ranks > profile.runs.total;

    return [
        hasRanks && ratioColumn('Rank imbalance', node => node.imbalance, 'Of its total'),
        hasRanks && measure.inclusive >= 0 &&
            ratioColumn('Self imbalance', node => node.selfImbalance, 'Between ranks'),
        profile.threads > profile.ranks &&
            ratioColumn('Thread imbalance', node => node.threadImbalance, 'Within the ranks'),
        hasRanks && rankColumn(`Most on ${profile.jobs ? 'job' : 'rank'}`, node => node.maxRank,
            'That of the thread with the largest total'),
    ].filter(column => column && nodes.some(node => column.value(node) !== null));
}

/**
 * @param {Profile} profile
 * @param {Tree} tree
 * @param {List<TreeNode>} list
 * @param {{picked: TreeNode, pick: function(TreeNode): void}} picker
 * @returns {HTMLElement}
 */
export function nodesTable(profile, tree, list, picker) {
    const caller = node => node.parent.parent ? `\u2190 ${node.parent.label}` : '';
    const columns = [
        nameColumn('Node', node => node.label, caller),
        ...valueColumns(tree.measure),
        ...balanceColumns(profile, tree),
    ];

    /** @type {function(TreeNode, HTMLElement): void} */
    const adorn = (node, row) => {
        row.dataset.node = String(node.id);
        row.classList.toggle('picked', node === picker.picked);
        row.tabIndex = 0;
        row.onclick = () => picker.pick(node);
        row.addEventListener('keydown', event => event.key === 'Enter' && picker.pick(node));
        withTooltip(row.querySelector('td'), () => describeNode(tree.measure, node));
    };

    return html('div.nodes.pickable',
        sortableTable(columns, list, {by: 1, first: FIRST_NODES, adorn}));
}

/**
 * @param {Tree} tree
 * @param {string} text  Of the search.
 * @returns {HTMLElement}
 */
export function functionsTable({measure, functions}, text) {
    const rows = functions.filter(labelHolds(text));
    const columns = [
        nameColumn('Function', row => row.label),
        ...valueColumns(measure),
        countColumn('Nodes', row => row.count),
    ];
    const adorn = ({label}, row) => withTooltip(row.firstChild, () => ({title: label, values: []}));

    return html('div.nodes',
        sortableTable(columns, {rows, total: text ? rows.length : measure.function_count},
            {by: 1, adorn}));
}
