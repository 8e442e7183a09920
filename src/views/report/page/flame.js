// The flame graph. It hangs from the root, so that it reads from the top as a call tree does.

import {PALE, SKY, along, css, legend, rampLegend} from './colours.js';
import {button, html, note, styled} from './dom.js';
import {counted, decimal, percent, quantity} from './format.js';
import {withTooltip} from './tooltip.js';
import {hasShares, pathTo, weightBelow} from './tree.js';

/** @typedef {{node: TreeNode, row: number, left: number, width: number}} Frame */

/** Beyond these, a frame appears on zooming in. */
const LEAST_WIDTH = 0.001;
const MOST_ROWS = 40;
const MOST_FRAMES = 5000;

const LEAST_LABELLED_WIDTH = 0.02;
const OWN_SHARE_RAMP = [along([PALE, SKY], 0.25), SKY];

/**
 * Row by row. Callees that exceed their caller, as those of a graph can, are squeezed under it.
 * @param {TreeNode} top
 * @returns {{frames: Frame[], isCut: boolean}}
 */
function layOut(top) {
    const callers = pathTo(top).slice(-MOST_ROWS);
    const frames = callers.map((node, row) => ({node, row, left: 0, width: 1}));

    for (let next = frames.length - 1; next < frames.length; next++) {
        const {node, row, left, width} = frames[next];
        const scale = width / Math.max(node.weight, weightBelow(node));
        let offset = left;

        for (const child of node.children.filter(each => each.weight * scale >= LEAST_WIDTH)) {
            if (row + 1 === callers.length + MOST_ROWS - 1 || frames.length === MOST_FRAMES) {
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
 * The frame that a key leads to: the caller, the first callee, or a neighbour in the row.
 * @param {Frame[]} frames
 * @param {number} index  Of the one that has the focus.
 * @param {string} key
 * @returns {number}  Its index, or -1.
 */
function frameBeside(frames, index, key) {
    const {node, row} = frames[index];
    const isWanted = {
        ArrowUp: frame => frame.node === node.parent,
        ArrowDown: frame => frame.node.parent === node,
        ArrowLeft: (frame, other) => other === index - 1 && frame.row === row,
        ArrowRight: (frame, other) => other === index + 1 && frame.row === row,
    }[key];

    return frames.findIndex(isWanted);
}

/**
 * Makes the graph one stop of the Tab key, within which the arrows move.
 * @param {HTMLElement} graph  Its children are the frames'.
 * @param {Frame[]} frames
 */
function addFrameKeys(graph, frames) {
    const elements = [...graph.children];

    graph.onkeydown = event => {
        if (event.key === 'Enter' || event.key === ' ') {
            event.preventDefault();
            event.target.click();
        } else if (event.key.startsWith('Arrow') && !event.altKey && !event.metaKey) {
            const index = frameBeside(frames, elements.indexOf(event.target), event.key);
            const next = elements[index] || event.target;

            event.preventDefault();
            event.target.tabIndex = -1;
            next.tabIndex = 0;
            next.focus();
        }
    };
}

/**
 * @param {TreeNode} first  The highest frame.
 * @param {function(TreeNode): void} zoom
 * @returns {Child}
 */
function hiddenCallers(first, zoom) {
    return first.parent && html('p.note', button('button.more',
        `Go up to ${counted(pathTo(first.parent).length, 'more caller')}`,
        () => zoom(first.parent)));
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
        element.tabIndex = node === top ? 0 : -1;
        element.setAttribute('role', 'button');
        element.setAttribute('aria-label', node.label);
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
    addFrameKeys(graph, frames);
    return [
        hiddenCallers(frames[0].node, zoom),
        graph,
        isCut && note('The tree goes deeper: zoom in on one of the lowest frames.'),
    ];
}
