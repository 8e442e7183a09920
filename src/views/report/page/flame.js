// The flame graph. It hangs from the root, so that it reads from the top as a call tree does.

import {PALE, SKY, along, css, legend, rampLegend} from './colours.js';
import {html, note, styled} from './dom.js';
import {decimal, percent, quantity} from './format.js';
import {withTooltip} from './tooltip.js';
import {hasShares, pathTo, weightBelow} from './tree.js';

/** @typedef {{node: TreeNode, row: number, left: number, width: number}} Frame */

/** Beyond these, a frame appears on zooming in. */
const LEAST_WIDTH = 0.001;
const MOST_ROWS = 40;
const MOST_FRAMES = 5000;

const SHOWN_CALLERS = 4;
const LEAST_LABELLED_WIDTH = 0.02;
const OWN_SHARE_RAMP = [along([PALE, SKY], 0.25), SKY];

/**
 * Row by row. Callees that exceed their caller, as those of a graph can, are squeezed under it.
 * @param {TreeNode} top
 * @returns {{frames: Frame[], isCut: boolean}}
 */
function layOut(top) {
    const callers = pathTo(top).slice(-1 - SHOWN_CALLERS);
    const frames = callers.map((node, row) => ({node, row, left: 0, width: 1}));

    for (let next = frames.length - 1; next < frames.length; next++) {
        const {node, row, left, width} = frames[next];
        const scale = width / Math.max(node.weight, weightBelow(node));
        let offset = left;

        for (const child of node.children.filter(each => each.weight * scale >= LEAST_WIDTH)) {
            if (row + 1 === MOST_ROWS || frames.length === MOST_FRAMES) {
                return {frames, isCut: true};
            }
            frames.push({node: child, row: row + 1, left: offset, width: child.weight * scale});
            offset += child.weight * scale;
        }
    }
    return {frames, isCut: false};
}

/**
 * @param {Measure} measure
 * @param {TreeNode} node
 * @returns {Tip}
 */
export function describeNode(measure, node) {
    const spell = value => quantity(value, measure.unit) +
        (hasShares(measure) && value !== null ? ` (${percent(value / measure.total)})` : '');

    return {
        title: node.label,
        values: [
            ['Total', spell(node.total)],
            node.parent && measure.self >= 0 && ['Self', spell(node.self)],
            node.imbalance && ['Rank imbalance', decimal(node.imbalance)],
            node.place && ['In', node.place],
        ],
    };
}

/**
 * @param {Measure} measure
 * @returns {HTMLElement}
 */
export function flameLegend(measure) {
    return html('span.legend', legend([['Match', 'var(--match)']]),
        measure.self >= 0 && rampLegend(OWN_SHARE_RAMP, 'Self: 0%', '100% of its total'));
}

/**
 * @param {Tree} tree
 * @param {Object} view
 * @param {TreeNode} view.top  What fills the width.
 * @param {TreeNode} view.picked
 * @param {Set<TreeNode>} view.matches
 * @param {function(TreeNode): void} zoom
 * @returns {Child[]}
 */
export function flameGraph(tree, {top, picked, matches}, zoom) {
    const {frames, isCut} = layOut(top);
    const callers = new Set(pathTo(top).slice(0, -1));
    const nodeOf = new Map();

    const elements = frames.map(({node, row, left, width}) => {
        const element = html('div.frame', width >= LEAST_LABELLED_WIDTH && node.label);
        element.classList.toggle('caller', callers.has(node));
        element.classList.toggle('picked', node === picked);
        element.classList.toggle('match', matches.has(node));
        nodeOf.set(element, node);
        return styled(element, {
            left: `${100 * left}%`,
            width: `${100 * width}%`,
            '--row': row,
            '--own': css(along(OWN_SHARE_RAMP, Math.abs(node.self) / node.weight || 0)),
        });
    });

    const rows = frames[frames.length - 1].row + 1;
    const graph = styled(html('div.flame', ...elements), {'--rows': rows});
    graph.onclick = ({target}) => nodeOf.has(target) && zoom(nodeOf.get(target));
    withTooltip(graph,
        ({target}) => nodeOf.has(target) ? describeNode(tree.measure, nodeOf.get(target)) : null);
    return [graph, isCut && note('The tree goes deeper: zoom in on one of the lowest frames.')];
}
