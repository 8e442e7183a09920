// The values under the pointer, the finger or the keyboard's focus.

import {fill, html, pairs} from './dom.js';

/** @typedef {{title: string, values: Pair[]}} Tip */

const POINTER_GAP = 14;
const tooltip = document.getElementById('tooltip');

/** Hides the tooltip. */
function hideTip() {
    tooltip.hidden = true;
}

// An element that is redrawn under the pointer is never left, so every move begins by hiding it.
for (const type of ['pointermove', 'pointerdown', 'pointercancel', 'wheel']) {
    document.addEventListener(type, hideTip, {capture: true, passive: true});
}
document.addEventListener('keydown', ({key}) => key !== 'Shift' && hideTip(), {capture: true});
document.addEventListener('pointerout', ({pointerType}) => pointerType !== 'touch' && hideTip());
addEventListener('popstate', hideTip);

/**
 * @param {?Tip} tip
 * @param {number} x  In the window, as is `y`.
 * @param {number} y
 */
export function showTip(tip, x, y) {
    tooltip.hidden = !tip;
    if (tip) {
        fill(tooltip, html('strong', tip.title), pairs(tip.values));

        const room = document.documentElement.clientWidth - tooltip.offsetWidth;
        const below = y + POINTER_GAP;
        const above = y - POINTER_GAP - tooltip.offsetHeight;
        const top = below + tooltip.offsetHeight < innerHeight ? below : above;
        tooltip.style.left = `${scrollX + Math.min(x + POINTER_GAP, room)}px`;
        tooltip.style.top = `${scrollY + top}px`;
    }
}

/**
 * @param {HTMLElement} element
 * @param {function(PointerEvent): ?Tip} describe  Gives null where there is nothing to say.
 * @returns {HTMLElement}  The element.
 */
export function withPointerTip(element, describe) {
    const follow = event => showTip(describe(event), event.clientX, event.clientY);

    element.addEventListener('pointermove', follow);
    element.addEventListener('pointerdown', follow);
    return element;
}

/**
 * For the pointer, and for whatever in the element the keyboard reaches.
 * @param {HTMLElement} element
 * @param {function({target: HTMLElement}): ?Tip} describe
 * @returns {HTMLElement}  The element.
 */
export function withTooltip(element, describe) {
    element.addEventListener('focusin', event => {
        if (event.target.matches(':focus-visible')) {
            const {left, bottom} = event.target.getBoundingClientRect();
            showTip(describe(event), left, bottom - POINTER_GAP / 2);
        }
    });
    return withPointerTip(element, describe);
}
