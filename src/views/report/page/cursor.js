// Gives a chart's values to the pointer and to the arrow keys.

import {html, styled} from './dom.js';
import {showTip, withPointerTip} from './tooltip.js';

/** @typedef {number[][]} Stops  For each row of a chart, the places across it that have values. */

/** By key, the steps to the right and downward. */
const CURSOR_MOVES = new Map([
    ['ArrowLeft', [-1, 0]], ['ArrowRight', [1, 0]], ['ArrowUp', [0, -1]], ['ArrowDown', [0, 1]],
    ['PageUp', [-20, 0]], ['PageDown', [20, 0]], ['Home', [-Infinity, 0]], ['End', [Infinity, 0]],
]);

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 * @returns {number}
 */
export function clamp(value, low, high) {
    return Math.min(Math.max(value, low), high);
}

/**
 * @param {number} columns
 * @param {number} [rows]
 * @returns {Stops}  The middles of equal cells.
 */
export function evenStops(columns, rows = 1) {
    return Array(rows).fill(Array.from({length: columns}, (_, index) => (index + 0.5) / columns));
}

/**
 * @param {HTMLElement} area
 * @param {{clientX: number, clientY: number}} event
 * @returns {number[]}  Its place from the left and from the top, each under 1.
 */
export function placeOf(area, {clientX, clientY}) {
    const {left, top, width, height} = area.getBoundingClientRect();

    return [(clientX - left) / width, (clientY - top) / height].map(at => clamp(at, 0, 1 - 1e-9));
}

/**
 * @param {HTMLElement} area
 * @param {string} label
 * @param {Stops} stops
 * @param {function(number, number): ?Tip} describe  A place, from the left and the top.
 */
export function addCursor(area, label, stops, describe) {
    const cursor = area.appendChild(html('span.cursor'));
    let row = 0;
    let column = 0;

    /** @param {number[]} move */
    function step([right, downward]) {
        row = clamp(row + downward, 0, stops.length - 1);
        column = clamp(column + right, 0, stops[row].length - 1);

        const across = stops[row][column];
        const down = (row + 0.5) / stops.length;
        const box = area.getBoundingClientRect();
        styled(cursor, {left: `${100 * across}%`, top: `${100 * down}%`});
        showTip(describe(across, down), box.left + across * box.width, box.top + down * box.height);
    }

    area.tabIndex = 0;
    area.setAttribute('role', 'application');
    area.setAttribute('aria-label', `${label}. The arrow keys give its values.`);
    area.addEventListener('focus', () => area.matches(':focus-visible') && step([0, 0]));
    area.addEventListener('keydown', event => {
        if (CURSOR_MOVES.has(event.key) && !event.shiftKey && !event.altKey && !event.metaKey) {
            event.preventDefault();
            step(CURSOR_MOVES.get(event.key));
        }
    });
    withPointerTip(area, event => describe(...placeOf(area, event)));
}
