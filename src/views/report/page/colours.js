// Colours and their legends. The hues are Okabe and Ito's, which colour-blind readers tell apart,
// and no scale sets red against green.

import {html, styled} from './dom.js';

/** @typedef {number[]} Colour  Red, green and blue, from 0 to 255. */

export const BLUE = [0, 114, 178];
export const ORANGE = [230, 159, 0];
export const GREY = [222, 226, 231];
export const INK = [28, 36, 48];
export const PALE = [247, 249, 251];
export const VERMILION = [196, 66, 0];
export const SKY = [86, 180, 233];
export const GREEN = [0, 158, 115];
export const PURPLE = [204, 121, 167];

/** For things that have no order, and for all that come after these. */
export const CATEGORIES =
    [BLUE, ORANGE, SKY, GREEN, PURPLE, VERMILION, [205, 190, 30], [90, 50, 130]];
export const OTHER_CATEGORY = [170, 178, 189];

/** By the POP convention, as in src/views/trace/pop.h. */
export const ACCEPTABLE = 0.8;
export const POOR = 0.6;

/**
 * @param {Colour} colour
 * @returns {string}
 */
export function css(colour) {
    return `rgb(${colour.map(Math.round).join(' ')})`;
}

/**
 * @param {Colour[]} colours
 * @param {number[]} weights  Their sum is 1.
 * @returns {Colour}
 */
export function blend(colours, weights) {
    return [0, 1, 2].map(part => colours.reduce((sum, c, i) => sum + c[part] * weights[i], 0));
}

/**
 * @param {Colour[]} stops  Evenly spaced.
 * @param {number} position  From 0 to 1.
 * @returns {Colour}
 */
export function along(stops, position) {
    const place = Math.min(Math.max(position, 0), 1) * (stops.length - 1);
    const index = Math.min(Math.floor(place), stops.length - 2);

    return blend(stops.slice(index, index + 2), [1 - (place - index), place - index]);
}

/**
 * @param {?number} efficiency
 * @returns {string}  A class of tables.css.
 */
export function tone(efficiency) {
    if (efficiency === null) {
        return 'faint';
    }
    if (efficiency < POOR) {
        return 'bad';
    }
    return efficiency < ACCEPTABLE ? 'weak' : 'good';
}

/**
 * @param {string[][]} entries  Each a label and a CSS background.
 * @returns {HTMLElement}
 */
export function legend(entries) {
    return html('span.legend', ...entries.map(([label, background]) =>
        html('span', styled(html('span.swatch'), {background}), label)));
}

/**
 * @param {Colour[]} stops
 * @param {string} low
 * @param {string} high
 * @returns {HTMLElement}
 */
export function rampLegend(stops, low, high) {
    const background = `linear-gradient(to right, ${stops.map(css).join(', ')})`;

    return html('span.legend', html('span', low, styled(html('span.ramp'), {background}), high));
}
