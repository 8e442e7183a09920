// Axes, and the frame that holds a chart. A place in a plot is a fraction of its width from the
// left, and of its height from the bottom.

import {addCursor, clamp} from './cursor.js';
import {html, styled} from './dom.js';
import {fitUnit, real} from './format.js';
import {withTooltip} from './tooltip.js';

/**
 * @typedef {Object} Axis
 * @property {string} title  With the unit.
 * @property {Array<{at: number, label: string}>} ticks
 * @property {function(number): number} [place]  Of a value.
 *
 * @callback Brush  Fills a rectangle.
 * @param {Colour} colour
 * @param {number} left
 * @param {number} bottom
 * @param {number} width
 * @param {number} height
 */

const CANVAS_WIDTH = 2000;
const SVG = 'http://www.w3.org/2000/svg';

/**
 * Round numbers between two values, about `count` of them.
 * @param {number} low
 * @param {number} high
 * @param {number} count
 * @param {number} [leastStep]
 * @returns {number[]}
 */
export function roundValues(low, high, count, leastStep = 0) {
    const rough = Math.max((high - low) / count, leastStep) || 1;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find(factor => factor * power >= 0.75 * rough);
    const first = Math.ceil(low / step);

    return Array.from({length: Math.floor(high / step + 1e-9) - first + 1},
        (_, index) => Number(((first + index) * step).toPrecision(12)));
}

/**
 * @param {string} name
 * @param {string} unit
 * @param {number} low
 * @param {number} high
 * @param {number} [count]  Of ticks, roughly.
 * @returns {Axis}
 */
export function linearAxis(name, unit, low, high, count = 5) {
    const shown = fitUnit(Math.max(-low, high), unit);
    const place = value => (value - low) / (high - low || 1);
    const spell = value => Math.abs(value) < 1e7 ?
        value.toLocaleString('en-US', {maximumSignificantDigits: 12}) :
        real(value / 1e6).concat('M');

    return {
        title: shown.name ? `${name} (${shown.name})` : name,
        ticks: roundValues(low / shown.size, high / shown.size, count)
            .map(value => ({at: place(value * shown.size), label: spell(value)})),
        place,
    };
}

/**
 * @param {string} title
 * @param {Bands} ranks
 * @param {number} count  Of ticks, roughly.
 * @param {boolean} isDownward
 * @returns {Axis}
 */
export function rankAxis(title, ranks, count, isDownward) {
    const ticks = roundValues(ranks.first, ranks.first + ranks.items - 1, count, 1).map(rank => {
        const at = (rank - ranks.first + 0.5) / (ranks.count * ranks.width);
        return {at: isDownward ? 1 - at : at, label: String(rank)};
    });

    return {title, ticks};
}

/**
 * A horizontal line across a plot.
 * @param {number} at
 * @param {boolean} isMarked  Dashed and dark, rather than a part of the grid.
 * @returns {HTMLElement}
 */
export function rule(at, isMarked) {
    return styled(html(isMarked ? 'div.rule.marked' : 'div.rule'), {'--at': `${100 * at}%`});
}

/**
 * @param {string} className
 * @param {number[][]} places  From the left and the bottom.
 * @returns {SVGElement}
 */
export function polyline(className, places) {
    const svg = document.createElementNS(SVG, 'svg');
    const line = svg.appendChild(document.createElementNS(SVG, 'polyline'));

    svg.setAttribute('viewBox', '0 0 1 1');
    svg.setAttribute('preserveAspectRatio', 'none');
    line.setAttribute('class', className);
    line.setAttribute('points',
        places.flatMap(([across, up]) => [across, 1 - clamp(up, -1000, 1000)]).join(' '));
    return svg;
}

/**
 * A dot that the pointer and the Tab key can ask for its values.
 * @param {number} across
 * @param {number} up
 * @param {string} background
 * @param {function(): Tip} describe
 * @returns {HTMLElement}
 */
export function dot(across, up, background, describe) {
    const element = Object.assign(html('span.point'), {tabIndex: 0});

    styled(element, {left: `${100 * across}%`, bottom: `${100 * up}%`, background});
    return withTooltip(element, describe);
}

/**
 * At least one pixel, so that no mark vanishes, and none outside the canvas.
 * @param {number} start  A fraction of `count`, as is `length`.
 * @param {number} length
 * @param {number} count
 * @returns {number[]}  The first, and one past the last.
 */
function pixelRange(start, length, count) {
    const first = Math.min(Math.max(Math.round(start * count), 0), count - 1);

    return [first, Math.min(Math.max(Math.round((start + length) * count), first + 1), count)];
}

/**
 * A canvas for dense marks.
 * @param {number} height  Of the plot.
 * @param {function(Brush): void} paint
 * @returns {HTMLElement}
 */
export function painting(height, paint) {
    const image = new ImageData(CANVAS_WIDTH, 2 * height);
    const pixels = new Uint32Array(image.data.buffer);
    const bytes = new Uint8ClampedArray([0, 0, 0, 255]);
    const pixel = new Uint32Array(bytes.buffer);

    // Not fillRect(), for which each of 80,000 colours would be spelt and parsed again.
    paint((colour, left, bottom, width, tall) => {
        const [x, xEnd] = pixelRange(left, width, image.width);
        const [y, yEnd] = pixelRange(1 - bottom - tall, tall, image.height);

        bytes.set(colour);
        for (let row = y; tall > 0 && row < yEnd; row++) {
            pixels.fill(pixel[0], row * image.width + x, row * image.width + xEnd);
        }
    });

    const canvas = document.createElement('canvas');
    canvas.width = image.width;
    canvas.height = image.height;
    canvas.getContext('2d').putImageData(image, 0, 0);
    return canvas;
}

/**
 * @param {Object} options
 * @param {Axis} options.x
 * @param {Axis} options.y
 * @param {number} [options.height]  In pixels. Without it the plot is square.
 * @param {number} [options.margin]  For the labels at the left, in pixels.
 * @param {function(number, number): ?Tip} [options.describe]  A place, from the left and the top.
 * @param {Stops} [options.stops]  The places that the keyboard has described.
 * @param {...Child} marks
 * @returns {HTMLElement}
 */
export function plot({x, y, height, margin = 56, describe, stops}, ...marks) {
    const labels = axis => axis.ticks.map(
        ({at, label}) => styled(html('span', label), {'--at': `${100 * at}%`}));
    const area = html('div.area', ...marks);

    if (describe) {
        addCursor(area, `${y.title} against ${x.title}`, stops, describe);
    }

    const figure = html(height ? 'figure.plot' : 'figure.plot.square',
        html('div.y-title', y.title), html('div.y-axis', ...labels(y)), area,
        html('div.x-axis', ...labels(x)), html('div.x-title', x.title));
    return styled(figure, {'--height': `${height || 0}px`, '--margin': `${margin}px`});
}
