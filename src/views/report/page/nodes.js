// The tables of a profile's nodes and functions.

import {html} from './dom.js';
import {describeNode} from './flame.js';
import {percent, quantity} from './format.js';
import {
    columnKind, countColumn, makePickable, meter, meterColumn, nameColumn, rankColumn, ratioColumn,
    sortableTable, wide,
} from './table.js';
import {withPointerTip} from './tooltip.js';
import {hasShares, labelHolds} from './tree.js';

/**
 * @typedef {Object} NodeView  What the tables share with the flame graph.
 * @property {string} text  Of the search.
 * @property {TreeNode} picked
 * @property {function(TreeNode): void} pick
 */

const FIRST_NODES = 15;

/**
 * @param {string} label
 * @param {string} text  Of the search.
 * @returns {Child[]}  The label, with the text marked wherever it stands.
 */
function markMatches(label, text) {
    const pattern = new RegExp(`(${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`, 'i');

    return text ? label.split(pattern).map((part, i) => i % 2 ? html('mark', part) : part) :
        [label];
}

/**
 * @param {string} title
 * @param {string} text  Of the search.
 * @returns {Column}  For rows with a label, and perhaps a context.
 */
function labelColumn(title, text) {
    const cell = ({label, context}) => html('td.name', ...markMatches(label, text),
        context && html('span.place', ` ${context}`));

    return {...nameColumn(title, row => row.label), cell};
}

/**
 * @param {Tree} tree
 * @param {NodeView} view
 * @returns {function(TreeNode, HTMLElement): void}  Lets a row choose and describe its node.
 */
function nodeRowAdorner(tree, view) {
    return ({id}, row) => {
        const node = tree.byId.get(id);

        row.dataset.node = String(id);
        row.classList.toggle('picked', node === view.picked);
        makePickable(row, () => view.pick(node));
        withPointerTip(row.firstChild, () => describeNode(tree.measure, node));
    };
}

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
        measure.self >= 0 && wide(valueColumn('Self', row => row.self, 'Without its callees')),
        wide(valueColumn('Total', row => row.total, 'With its callees')),
    ].filter(Boolean);
}

/**
 * Those that have something to say of this tree.
 * @param {Profile} profile
 * @param {Tree} tree
 * @returns {Column[]}
 */
function balanceColumns(profile, {measure, nodes}) {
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
 * @param {NodeView} view
 * @returns {HTMLElement}
 */
export function nodesTable(profile, tree, list, view) {
    const columns = [
        labelColumn('Node', view.text),
        ...valueColumns(tree.measure),
        ...balanceColumns(profile, tree),
    ];

    return html('div.nodes', sortableTable(columns, list,
        {name: 'nodes', by: 1, first: FIRST_NODES, adorn: nodeRowAdorner(tree, view)}));
}

/**
 * @param {Profile} profile
 * @param {Tree} tree
 * @param {NodeView} view
 * @returns {HTMLElement}
 */
export function unevenTable(profile, tree, view) {
    const {uneven, unit, total} = tree.measure;
    const rows = uneven.filter(each => tree.byId.has(each.node))
        .map(each => ({...tree.byId.get(each.node), ...each})).filter(labelHolds(view.text));
    const excessColumn = columnKind(excess => html('td', quantity(excess, unit)));
    const columns = [
        labelColumn('Node', view.text),
        excessColumn('Excess', row => row.excess / profile.ranks),
        meterColumn('Share', row => row.excess / total),
        ratioColumn('Imbalance', row => row.imbalance, 'Max / mean'),
        rankColumn(profile.threads > profile.ranks ? 'Slowest thread on rank' : 'Slowest rank',
            row => row.rank < 0 ? null : row.rank),
    ];

    return html('div.nodes', sortableTable(columns, {rows, total: rows.length},
        {name: 'imbalance', by: 1, first: 5, adorn: nodeRowAdorner(tree, view)}));
}

/**
 * @param {Tree} tree
 * @param {string} text  Of the search.
 * @returns {HTMLElement}
 */
export function functionsTable({measure, functions}, text) {
    const rows = functions.filter(labelHolds(text));
    const columns = [
        labelColumn('Function', text),
        ...valueColumns(measure),
        countColumn('Nodes', row => row.count),
    ];

    return html('div.nodes',
        sortableTable(columns, {rows, total: text ? rows.length : measure.function_count},
            {name: 'functions', by: 1}));
}
