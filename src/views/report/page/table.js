// Tables that sort by any column, and show their first rows until asked for more.

import {recall, recallNumber, remember, slug} from './address.js';
import {tone} from './colours.js';
import {button, fill, html, styled} from './dom.js';
import {decimal, duration, percent, whole} from './format.js';

/**
 * @typedef {Object} Column
 * @property {string} title
 * @property {function(*): (?number | string)} value  Of a row, to sort by.
 * @property {function(*): HTMLElement} cell  Of a row.
 * @property {string} [help]
 * @property {boolean} [isText]
 * @property {boolean} [isWide]  Its figures need twice the room on a narrow screen.
 */

const FIRST_ROWS = 10;
const MORE_ROWS = 200;
const PRINTED_ROWS = 200;

/** @type {WeakMap<HTMLElement, function(number): void>} */
const tableDrawers = new WeakMap();

// Paper has no "Show more".
for (const [type, least] of [['beforeprint', PRINTED_ROWS], ['afterprint', 0]]) {
    addEventListener(type, () => [...document.querySelectorAll('table')]
        .filter(table => tableDrawers.has(table)).forEach(table => tableDrawers.get(table)(least)));
}

/**
 * @param {?number} share
 * @param {string} [className]
 * @returns {HTMLElement}
 */
export function meter(share, className = '') {
    const width = `${100 * Math.min(Math.max(share || 0, 0), 1)}%`;

    return html(`span.meter.${className}`, styled(html('span'), {width}));
}

/**
 * @param {function(*): HTMLElement} draw  Makes the cell of a value.
 * @returns {function(string, function(*): ?number, string=): Column}
 */
export function columnKind(draw) {
    return (title, value, help) => ({title, value, help, cell: row => draw(value(row))});
}

export const countColumn = columnKind(count => html('td', whole(count)));
export const rankColumn = columnKind(rank => html('td', rank === null ? '\u2013' : String(rank)));
export const timeColumn = columnKind(time => html('td', duration(time)));
export const ratioColumn = columnKind(ratio => html('td', decimal(ratio)));
export const shareColumn = columnKind(share => html('td', percent(share)));
export const meterColumn = columnKind(share => html('td', percent(share), meter(share)));
export const efficiencyColumn = columnKind(share => html(`td.${tone(share)}`, percent(share)));

/**
 * @param {Column} column
 * @returns {Column}
 */
export function wide(column) {
    return {...column, isWide: true};
}

/**
 * @param {string} title
 * @param {function(*): string} value
 * @param {function(*): string} [place]  Follows the name, faintly.
 * @returns {Column}
 */
export function nameColumn(title, value, place = () => '') {
    const cell = row =>
        html('td.name', value(row), place(row) && html('span.place', ` ${place(row)}`));

    return {title, value, cell, isText: true};
}

/**
 * Ties keep their order, and missing values come last either way.
 * @param {Array<*>} rows
 * @param {Column} column
 * @param {number} direction  1 or -1.
 * @returns {Array<*>}
 */
function sortRows(rows, column, direction) {
    const lateness = key => key === null || Number.isNaN(key) ? 1 : 0;

    return rows.map(row => ({row, key: column.value(row)}))
        .sort((a, b) => lateness(a.key) - lateness(b.key) ||
            direction * (Number(a.key > b.key) - Number(a.key < b.key)))
        .map(({row}) => row);
}

/**
 * @param {HTMLElement} row
 * @param {Column[]} columns
 * @returns {HTMLElement}  The row, with the cells of wide columns marked.
 */
function widen(row, columns) {
    columns.forEach(({isWide}, index) => isWide && row.children[index].classList.add('wide'));
    return row;
}

/**
 * @param {Column[]} columns
 * @param {string} name  Of the table.
 * @param {number} [by]  The column that it is sorted by unless the address names one.
 * @returns {{index: number, rises: boolean}}
 */
function recallOrder(columns, name, by) {
    const [title, direction] = (recall(`${name}.sort`) || '').split('.');
    const index = columns.findIndex(column => slug(column.title) === title);

    if (index >= 0) {
        return {index, rises: direction === 'up'};
    }
    return {index: by, rises: by in columns && Boolean(columns[by].isText)};
}

/**
 * @param {Column[]} columns
 * @param {List<*>} list  Its rows need not be sorted.
 * @param {Object} options
 * @param {string} [options.name]  Of its settings in the address; by default, its first title.
 * @param {number} [options.by]  The column that it is first sorted by, largest first.
 * @param {number} [options.first]  How many rows it shows at first.
 * @param {function(*, HTMLElement): void} [options.adorn]  Gets each row and its element.
 * @returns {HTMLElement}
 */
export function sortableTable(columns, list, options) {
    const {name = slug(columns[0].title), by, first = FIRST_ROWS, adorn = () => {}} = options;
    const body = html('tbody');
    const foot = html('p.note.table-foot');
    const heads = columns.map((column, index) => Object.assign(
        html(column.isText ? 'th.name' : 'th', button('button', column.title, () => sort(index))),
        {title: column.help || '', scope: 'col'}));

    /** @param {number} [least]  Of the rows to show. */
    function draw(least = 0) {
        const {index, rises} = recallOrder(columns, name, by);
        const column = columns[index];
        const rows = column ? sortRows(list.rows, column, rises ? 1 : -1) : list.rows;
        const shown = Math.max(recallNumber(`${name}.rows`, first), least);

        heads.forEach(head => head.removeAttribute('aria-sort'));
        if (column) {
            heads[index].setAttribute('aria-sort', rises ? 'ascending' : 'descending');
        }
        fill(body, ...rows.slice(0, shown).map(row => {
            const element = widen(html('tr', ...columns.map(each => each.cell(row))), columns);
            adorn(row, element);
            return element;
        }));
        foot.hidden = body.children.length === list.total;
        fill(foot, `${whole(body.children.length)} of ${whole(list.total)}. `,
            rows.length < list.total && `The page holds ${whole(rows.length)}. `,
            shown < rows.length && button('button.more.on-screen', 'Show more', showMore));
    }

    /** Leaves the focus on the first new row. */
    function showMore() {
        const shown = body.children.length;

        remember({[`${name}.rows`]: shown + MORE_ROWS});
        draw();

        const next = body.children[shown];
        next.setAttribute('tabindex', String(next.tabIndex));
        next.focus();
    }

    /** @param {number} index */
    function sort(index) {
        const before = recallOrder(columns, name, by);
        const rises = before.index === index ? !before.rises : columns[index].isText;

        remember({[`${name}.sort`]: `${slug(columns[index].title)}.${rises ? 'up' : 'down'}`});
        draw();
    }

    const table = html('table', html('thead', widen(html('tr', ...heads), columns)), body);
    tableDrawers.set(table, draw);
    draw();
    return html('div.scroller', table, foot);
}

/**
 * Lets a click, Enter or the space bar choose a row.
 * @param {HTMLElement} row
 * @param {function(): void} pick
 */
export function makePickable(row, pick) {
    row.tabIndex = 0;
    row.classList.add('pickable');
    row.onclick = pick;
    row.onkeydown = event => {
        if (event.key === 'Enter' || event.key === ' ') {
            event.preventDefault();
            pick();
        }
    };
}

/**
 * A row of a table that shows a hierarchy.
 * @param {{label: string, depth: number}} factor
 * @param {...Child} cells
 * @returns {HTMLElement}
 */
export function treeRow({label, depth}, ...cells) {
    return styled(html(depth === 0 ? 'tr.top' : 'tr', html('th', label), ...cells),
        {'--depth': depth});
}
