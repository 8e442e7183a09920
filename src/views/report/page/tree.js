// The call tree of one measure, unpacked from the page's data.

/**
 * @typedef {Object} TreeNode
 * @property {number} id  Its row in /nodes; -1 for the root above the profile's own roots.
 * @property {string} label
 * @property {string} place  Its file and line, or its module.
 * @property {?number} total  With its callees. Null for a caller that was not measured.
 * @property {?number} self
 * @property {?number} imbalance  Between ranks, as max / mean.
 * @property {?number} selfImbalance
 * @property {?number} threadImbalance
 * @property {?number} maxRank
 * @property {string} context  Its callers, and whatever else tells it from its namesakes.
 * @property {?TreeNode} parent
 * @property {TreeNode[]} children  The costliest first.
 * @property {number} weight  The largest total in its subtree, which decides its width.
 *
 * @typedef {Object} Tree
 * @property {Measure} measure
 * @property {TreeNode} root
 * @property {TreeNode[]} nodes  Parents first, and without the root.
 * @property {Map<number, TreeNode>} byId
 * @property {boolean} overlaps  Whether some callees come to more than their caller.
 * @property {Array<{label: string, total: number, self: number, count: number}>} functions
 */

/** A share of the total. Less may be rounding. */
const LEAST_OVERLAP = 0.005;

const MOST_NAMED_CALLERS = 4;

/**
 * @param {TreeNode[]} nodes
 * @returns {TreeNode[]}  Those whose label and context another has too.
 */
function lookAlikes(nodes) {
    const key = node => `${node.label}\n${node.context}`;
    const counts = new Map();

    nodes.forEach(node => counts.set(key(node), (counts.get(key(node)) || 0) + 1));
    return nodes.filter(node => counts.get(key(node)) > 1);
}

/**
 * Names each node's caller. Those that still look alike get more callers, then their places, and
 * at last their numbers.
 * @param {TreeNode[]} nodes
 */
function addContexts(nodes) {
    const callers = (node, count) => count > 0 && node.parent.parent ?
        ` \u2190 ${node.parent.label}${callers(node.parent, count - 1)}` : '';
    const attempts = [
        ...Array.from({length: MOST_NAMED_CALLERS}, (_, more) => node => callers(node, 1 + more)),
        node => `${node.place}${callers(node, 1)}`,
        node => `${node.place}${callers(node, 1)} (node ${node.id})`,
    ];
    let alike = nodes;

    for (const attempt of attempts) {
        alike.forEach(node => { node.context = attempt(node).trim(); });
        alike = lookAlikes(alike);
    }
}

/**
 * @param {TreeNode} node
 * @returns {number}  That of its children together.
 */
export function weightBelow(node) {
    return node.children.reduce((sum, child) => sum + child.weight, 0);
}

/**
 * @param {Profile} profile
 * @param {Measure} measure
 * @returns {Tree}
 */
export function unpackTree({texts}, measure) {
    const root = {
        id: -1, label: 'all', place: '', total: measure.total, self: 0, parent: null, children: [],
        imbalance: null, selfImbalance: null, threadImbalance: null, maxRank: null,
        weight: Math.abs(measure.total),
    };
    const byId = new Map([[root.id, root]]);

    const nodes = measure.nodes.map(packed => {
        const [id, parent, label, file, line, total, self, ...balance] = packed;
        const [imbalance, selfImbalance, threadImbalance, maxRank] = balance;
        const node = {
            id, total, self, imbalance, selfImbalance, threadImbalance,
            label: texts[label],
            place: texts[file] && line > 0 ? `${texts[file]}:${line}` : texts[file],
            maxRank: maxRank < 0 ? null : maxRank,
            parent: byId.get(parent),
            children: [],
            weight: Math.abs(total),
        };
        node.parent.children.push(node);
        byId.set(id, node);
        return node;
    });

    for (const node of [...nodes].reverse()) {
        node.parent.weight = Math.max(node.parent.weight, node.weight);
    }

    const functions = measure.functions.map(
        ([label, total, self, count]) => ({label: texts[label], total, self, count}));
    const overlaps = [root, ...nodes].some(
        node => weightBelow(node) > node.weight + LEAST_OVERLAP * root.weight);
    addContexts(nodes);
    return {measure, root, nodes, byId, overlaps, functions};
}

/**
 * @param {Measure} measure
 * @returns {boolean}  Whether a value's share of the total says more than the value does.
 */
export function hasShares({adds_up: addsUp, unit, total}) {
    return addsUp && !(unit === '%' && total === 100);
}

/**
 * @param {Measure} measure
 * @returns {string}  Without the unit that some formats write into a name.
 */
export function measureName({name, unit}) {
    return unit ? name.replace(/ *\((sec|[mun]?s|usec|B|bytes|%)\)$/, '') : name;
}

/**
 * @param {TreeNode} node
 * @returns {TreeNode[]}  From the root down to the node.
 */
export function pathTo(node) {
    const path = [];

    for (let step = node; step; step = step.parent) {
        path.push(step);
    }
    return path.reverse();
}

/**
 * @param {string} text
 * @returns {function({label: string}): boolean}  Whether a label holds the text, in any case.
 */
export function labelHolds(text) {
    const wanted = text.toLowerCase();

    return ({label}) => label.toLowerCase().includes(wanted);
}

/**
 * @param {Tree} tree
 * @param {string} text
 * @returns {{matches: Set<TreeNode>, total: number}}  A match within a match counts once.
 */
export function searchTree(tree, text) {
    const matches = new Set(tree.nodes.filter(labelHolds(text)));
    const covered = new Set(matches);
    let total = 0;

    for (const node of tree.nodes) {
        if (covered.has(node.parent)) {
            covered.add(node);
        } else if (matches.has(node)) {
            total += node.total;
        }
    }
    return {matches, total};
}
