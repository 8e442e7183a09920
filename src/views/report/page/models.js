// The models that Perun fitted, over the samples that they were fitted to.

import {CATEGORIES, INK, OTHER_CATEGORY, css, legend} from './colours.js';
import {fill, html, menu, note, section, styled} from './dom.js';
import {counted, quantity, real, whole} from './format.js';
import {linearAxis, painting, plot, polyline} from './plot.js';
import {columnKind, nameColumn, sortableTable} from './table.js';

/**
 * @typedef {Object} Fit  The models of one uid.
 * @property {number} run
 * @property {string} uid
 * @property {string} x  The names of two columns of its samples, and the unit of the second.
 * @property {string} y
 * @property {string} unit
 * @property {number} sample_count
 * @property {number[][]} samples  Pairs, by x. Evenly thinned if there are many.
 * @property {Row[]} models  One without parameters has the pairs of its `curve`.
 */

const MODELS_HEIGHT = 280;
const CURVE_STEPS = 200;

const MODEL_FORMULAS = new Map([
    ['constant', ({b0}) => b0],
    ['linear', ({b0, b1}, x) => b0 + b1 * x],
    ['logarithmic', ({b0, b1}, x) => b0 + b1 * Math.log(x)],
    ['quadratic', ({b0, b1, b2}, x) => b0 + b1 * x + b2 * x * x],
    ['power', ({b0, b1}, x) => b0 * x ** b1],
    ['exponential', ({b0, b1}, x) => b0 * b1 ** x],
]);

/**
 * @param {Row} model
 * @param {number} x
 * @returns {number}  NaN outside its range.
 */
function modelValue(model, x) {
    const formula = MODEL_FORMULAS.get(model.model);

    if (x < model.x_start || x > model.x_end) {
        return NaN;
    }
    return formula && model.b0 !== null ? formula(model, x) :
        (model.curve.findLast(([at]) => at <= x) || [x, NaN])[1];
}

/**
 * @param {Row} model
 * @returns {number[][]}
 */
function modelCurve(model) {
    const {x_start: start, x_end: end, curve} = model;
    const xs = Array.from({length: CURVE_STEPS + 1},
        (_, step) => start + (end - start) * step / CURVE_STEPS);
    const points = curve.length > 0 ? curve : xs.map(x => [x, modelValue(model, x)]);

    return points.filter(point => point.every(Number.isFinite));
}

/**
 * @param {Fit} fit
 * @param {function(Row): Colour} colourOf
 * @returns {HTMLElement}
 */
function fitPlot({samples, models, unit, ...names}, colourOf) {
    const points = samples.length > 0 ? samples : models.flatMap(modelCurve);
    const [xs, ys] = [0, 1].map(part => [0, ...points.map(point => point[part])]);
    const x = linearAxis(names.x, '', Math.min(...xs), 1.02 * Math.max(...xs));
    const y = linearAxis(names.y, unit, Math.min(...ys), 1.1 * Math.max(...ys));
    const distance = (point, across) => Math.abs(x.place(point[0]) - across);
    const paint = brush => samples.forEach(([at, value]) =>
        brush(INK, x.place(at) - 0.002, y.place(value) - 0.007, 0.004, 0.014));
    const curves = models.map(model => styled(
        polyline(model.best ? 'line best' : 'line',
            modelCurve(model).map(([at, value]) => [x.place(at), y.place(value)])),
        {'--tone': css(colourOf(model)), overflow: 'hidden'}));

    /** @type {function(number): Tip} */
    const describe = across => {
        const [at] = points.reduce(
            (best, point) => distance(point, across) < distance(best, across) ? point : best);
        const measured = samples.filter(sample => sample[0] === at).map(sample => sample[1]);
        const range = new Set([Math.min(...measured), Math.max(...measured)]);
        return {
            title: `${names.x} ${real(at)}`,
            values: [
                measured.length > 0 &&
                    ['Measured', [...range].map(value => quantity(value, unit)).join(' to ')],
                ...models.map(model => Number.isFinite(modelValue(model, at)) &&
                    [model.model, quantity(modelValue(model, at), unit)]),
            ],
        };
    };
    const stops = [[...new Set(points.map(([at]) => x.place(at)))]];

    return plot({x, y, height: MODELS_HEIGHT, describe: points.length > 0 && describe, stops},
        ...curves, painting(MODELS_HEIGHT, paint));
}

/**
 * @param {Fit} fit
 * @returns {Child[]}
 */
function drawFit(fit) {
    const {models, samples, sample_count: count} = fit;
    const kinds = [...new Set(models.map(model => model.model))];
    const colourOf = ({model}) => CATEGORIES[kinds.indexOf(model)] || OTHER_CATEGORY;
    const realColumn = columnKind(value => html('td', real(value)));

    return [
        html('div.toolbar',
            html('span.faint', `${counted(count, 'sample')}.`,
                samples.length < count && ` The page holds ${whole(samples.length)}.`),
            legend([['Sample', css(INK)], ...kinds.map(model => [model, css(colourOf({model}))])])),
        fitPlot(fit, colourOf),
        sortableTable([
            nameColumn('Model', model => model.model, model => model.best ? 'best' : ''),
            realColumn('R square', model => model.r_square),
            realColumn('From', model => model.x_start),
            realColumn('To', model => model.x_end),
            ...['b0', 'b1', 'b2'].map(name => realColumn(name, model => model[name])),
        ], {rows: models, total: models.length}, {name: 'models', by: 1}),
    ];
}

/**
 * @param {Profile} profile
 * @returns {HTMLElement}
 */
export function modelsSection({fits: {rows, total}, runs}) {
    const names = rows.map(({uid, run}) => runs.total > 1 ? `${uid} (run ${run})` : uid);
    const view = html('div');
    const picker = menu('Function', names, 0, index => fill(view, ...drawFit(rows[index])));

    return section('models', 'Models',
        note('The models that Perun fitted, over their samples. The best has the thick line.',
            rows.length < total && `The page holds ${whole(rows.length)} of ${whole(total)}.`),
        html('div.toolbar', picker), view);
}
