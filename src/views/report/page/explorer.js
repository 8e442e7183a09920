// The flame graph, the spread and the table of one measure, which share a search and a chosen node.

import {recall, recallNumber, remember} from './address.js';
import {button, fill, html, note, refill, section} from './dom.js';
import {flameGraph, flameLegend} from './flame.js';
import {counted, percent, quantity, whole} from './format.js';
import {functionsTable, nodesTable, unevenTable} from './nodes.js';
import {memberNoun, spreadChart} from './spread.js';
import {pathTo, searchTree} from './tree.js';

const SHOWN_PATH = 5;

/**
 * @param {Profile} profile
 * @param {Tree} tree
 * @returns {HTMLElement}
 */
function flameNote(profile, {measure, nodes, overlaps}) {
    const lightest = quantity(nodes[nodes.length - 1].weight, measure.unit);

    return note(
        measure.adds_up && !overlaps ? 'A frame is as wide as its total; its callees hang below.' :
            'These values do not add up, so widths compare only the callees of one frame.',
        profile.is_graph && 'The input is a graph: a function hangs under its costliest caller.',
        'Click a frame to zoom in, or walk to it with the arrow keys and press Enter; narrow ' +
            'ones appear as you zoom.',
        nodes.length < measure.node_count && `The page holds the ${whole(nodes.length)} ` +
            `costliest of ${whole(measure.node_count)} nodes, down to ${lightest}.`);
}

/**
 * @param {TreeNode} node
 * @returns {Child[]}
 */
function nodeHeading(node) {
    const path = pathTo(node).slice(1, -1).map(caller => caller.label);
    const shown = path.length > SHOWN_PATH ? ['\u2026', ...path.slice(-SHOWN_PATH)] : path;

    return [
        html('h3', node.label, node.place && html('span.place', ` ${node.place}`)),
        shown.length > 0 && note(`Called from ${shown.join(' \u203a ')}`),
    ];
}

export class Explorer {
    /**
     * @param {Profile} profile
     * @param {Tree} tree  With at least one node.
     */
    constructor(profile, tree) {
        this.profile = profile;
        this.tree = tree;
        this.top = tree.byId.get(recallNumber('zoom', -1)) || tree.root;
        this.picked = tree.byId.get(recallNumber('node', NaN)) ||
            tree.nodes.reduce((most, node) => node.self > most.self ? node : most);
        this.matches = new Set();

        this.field = Object.assign(document.createElement('input'), {
            type: 'search', placeholder: 'Search by name', ariaLabel: 'Search by name',
            autocomplete: 'off', value: recall('search') || '',
        });
        this.reset = button('button.on-screen', 'Reset zoom', () => this.zoom(tree.root));
        this.found = html('span.found');
        this.flame = html('div');
        this.spread = html('div');
        this.table = html('div');
        this.uneven = html('div');
        this.functions = html('div');

        this.field.oninput = () => {
            const text = this.field.value;
            remember({search: text || null}, text !== '' && recall('search') !== null);
            this.search();
        };
        this.search();
        this.drawSpread();
    }

    /** @returns {Child[]} */
    sections() {
        const {profile, tree} = this;

        return [
            section('flame', 'Flame graph', flameNote(profile, tree),
                html('div.toolbar', this.field, this.reset, this.found, flameLegend(tree.measure)),
                this.flame),
            profile.spreads && section('spread', `Across ${memberNoun(profile)}s`,
                html('p.note.on-screen', 'Of the node chosen in the flame graph or the table.'),
                this.spread),
            tree.measure.uneven.length > 0 && section('imbalance', 'Imbalance',
                note('Of each node\'s own work. Excess is the slowest rank less the mean, and ' +
                    'its share is of a mean rank\'s total.'), this.uneven),
            section('nodes', 'Nodes',
                note('Each under its caller. Imbalance is max / mean, so 1 is even.'), this.table),
            tree.measure.function_count < tree.measure.node_count && section('functions',
                'Functions', note('All the nodes of one name together.'), this.functions),
        ];
    }

    search() {
        const {tree} = this;
        const text = this.field.value.trim();
        const {matches, total} = searchTree(tree, text);
        const addsUp = tree.measure.adds_up && !tree.overlaps && !this.profile.is_graph;
        const where = tree.nodes.length < tree.measure.node_count ? ' on the page' : '';
        const share = addsUp && matches.size > 0 ?
            `, ${percent(total / tree.measure.total)} of the total` : '';
        const list = {rows: [...matches], total: text ? matches.size : tree.measure.node_count};

        this.text = text;
        this.matches = text ? matches : new Set();
        fill(this.found, text && `Found ${counted(matches.size, 'node')}${where}${share}`);
        this.drawFlame();
        fill(this.table, nodesTable(this.profile, tree, list, this));
        fill(this.uneven, unevenTable(this.profile, tree, this));
        fill(this.functions, functionsTable(tree, text));
    }

    /** @param {TreeNode} node */
    zoom(node) {
        this.top = node;
        this.pick(node.parent ? node : this.picked);
    }

    /** @param {TreeNode} node */
    pick(node) {
        remember({zoom: this.top.parent && this.top.id, node: node.id});
        this.picked = node;
        for (const row of document.querySelectorAll('tr[data-node]')) {
            row.classList.toggle('picked', row.getAttribute('data-node') === String(node.id));
        }
        this.drawFlame();
        this.drawSpread();
    }

    drawFlame() {
        this.reset.setAttribute('aria-disabled', String(this.top === this.tree.root));
        refill(this.flame, '[tabindex="0"]',
            ...flameGraph(this.tree, this, node => this.zoom(node)));
    }

    drawSpread() {
        if (this.profile.spreads) {
            fill(this.spread, ...nodeHeading(this.picked),
                ...spreadChart(this.profile, this.tree.measure, this.picked));
        }
    }
}
