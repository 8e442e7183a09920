// Profiles of several sizes: which regions stop scaling, and how their fits go on.

import {ACCEPTABLE, BLUE, GREEN, INK, ORANGE, SKY, VERMILION, css, legend} from './colours.js';
import {html, note, section, styled} from './dom.js';
import {counted, decimal, percent, quantity, real} from './format.js';
import {dot, linearAxis, plot, polyline, rule} from './plot.js';
import {findings} from './summary.js';
import {
    columnKind, efficiencyColumn, meterColumn, nameColumn, ratioColumn, shareColumn, sortableTable,
} from './table.js';

/**
 * @typedef {Object} StudyRegion  As in `scaling --to json`.
 * @property {string} name
 * @property {?string} model
 * @property {?number} left_out_error
 * @property {?number} predicted
 * @property {?number} predicted_share
 * @property {Row[]} sizes
 * @property {Array<Array<?number>>} curve  Sizes and fitted values; empty without a fit.
 *
 * @typedef {Object} Study
 * @property {string} key
 * @property {string} metric
 * @property {string} unit
 * @property {boolean} is_weak
 * @property {?number} predict
 * @property {string} caption
 * @property {string[]} cautions
 * @property {string[]} findings
 * @property {Evidence[]} evidence
 * @property {StudyRegion} total
 * @property {List<StudyRegion>} regions  The greatest loss first.
 *
 * @typedef {{region: StudyRegion, colour: string}} Series
 * @typedef {{x: Axis, y: Axis}} Axes
 */

const SERIES_COLOURS = [VERMILION, BLUE, ORANGE, SKY, GREEN];
const STUDY_HEIGHT = 260;

/**
 * @param {string} title
 * @param {number[]} sizes
 * @returns {Axis}  A logarithmic one.
 */
function sizeAxis(title, sizes) {
    const sorted = [...sizes].sort((a, b) => a - b);
    const span = Math.log(sorted[sorted.length - 1] / sorted[0]);
    const place = size => 0.05 + 0.9 * Math.log(size / sorted[0]) / span;
    const ticks = [];

    for (const size of sorted) {
        if (ticks.length === 0 || place(size) - ticks[ticks.length - 1].at >= 0.09) {
            ticks.push({at: place(size), label: real(size)});
        }
    }
    return {title, ticks, place};
}

/**
 * Powers of ten, on which any power of the size is a straight line.
 * @param {Study} study
 * @param {Array<?number>} values
 * @returns {Axis}  It places what is below it on its edge.
 */
function decadeAxis(study, values) {
    const positive = values.filter(value => value > 0);
    const high = Math.ceil(Math.log10(Math.max(...positive, Number.MIN_VALUE)));
    const low = Math.max(Math.min(Math.floor(Math.log10(Math.min(...positive))), high - 1),
        high - 6);
    const place = value => Math.max((Math.log10(Math.max(value, 0)) - low) / (high - low), 0);
    const ticks = Array.from({length: high - low + 1}, (_, index) => 10 ** (low + index))
        .map(value => ({at: place(value), label: quantity(value, study.unit)}));

    return {title: study.metric, ticks, place};
}

/**
 * @param {Array<Array<?number>>} points  Sizes and values.
 * @param {Axes} axes
 * @param {string} [colour]  Without one, the line is an ideal.
 * @returns {SVGElement}
 */
function studyLine(points, {x, y}, colour) {
    const places = points.flatMap(
        ([size, value]) => value === null ? [] : [[x.place(size), y.place(value)]]);

    return colour ? styled(polyline('line', places), {'--tone': colour}) :
        polyline('line ideal', places);
}

/**
 * A dot for each size.
 * @param {Study} study
 * @param {Series} series
 * @param {string} figure  A member of a size.
 * @param {Axes} axes
 * @returns {Child[]}
 */
function studyDots(study, {region, colour}, figure, {x, y}) {
    const spell = value => quantity(value, study.unit);

    return region.sizes.map(at => at[figure] !== null && dot(
        x.place(at.size), y.place(at[figure]), colour,
        () => ({
            title: region.name,
            values: [
                [study.key, real(at.size)],
                ['Mean', spell(at.mean)],
                at.runs > 1 && [counted(at.runs, 'run'), `${spell(at.min)} to ${spell(at.max)}`],
                ['Speed-up', decimal(at.speedup)],
                ['Efficiency', percent(at.efficiency)],
            ],
        })));
}

/**
 * The measured means, with a bar from the least run to the greatest.
 * @param {Study} study
 * @param {Series[]} lines
 * @param {function(StudyRegion): Array<Array<?number>>} trend  The line of a region.
 * @param {number[]} sizes  On the axis.
 * @returns {HTMLElement}
 */
function valuePlot(study, lines, trend, sizes) {
    const first = study.total.sizes[0];
    const ideal = [Math.min(...sizes), Math.max(...sizes)].map(size =>
        [size, first.mean === null ? null : first.mean * (study.is_weak ? 1 : first.size / size)]);
    const values = lines.flatMap(({region}) => [
        ...region.sizes.flatMap(at => [at.min, at.max]), ...trend(region).map(point => point[1])]);
    const axes = {x: sizeAxis(study.key, sizes), y: decadeAxis(study, [...values, ideal[1][1]])};

    return plot({...axes, height: STUDY_HEIGHT, margin: 64},
        ...axes.y.ticks.map(tick => rule(tick.at, false)), studyLine(ideal, axes),
        ...lines.flatMap(series => [
            studyLine(trend(series.region), axes, series.colour),
            ...series.region.sizes.map(at => at.runs > 1 &&
                studyLine([[at.size, at.min], [at.size, at.max]], axes, series.colour)),
        ]),
        ...lines.flatMap(series => studyDots(study, series, 'mean', axes)));
}

/**
 * @param {Study} study
 * @param {Series[]} lines
 * @param {number[]} sizes
 * @returns {HTMLElement}
 */
function regionEfficiencyPlot(study, lines, sizes) {
    const greatest = Math.max(1,
        ...lines.flatMap(({region}) => region.sizes.map(at => at.efficiency)));
    const percents = linearAxis('Efficiency', '%', 0, 100 * greatest);
    const axes = {
        x: sizeAxis(study.key, sizes),
        y: {...percents, place: value => percents.place(100 * value)},
    };

    return plot({...axes, height: STUDY_HEIGHT, margin: 40},
        ...axes.y.ticks.map(tick => rule(tick.at, false)), rule(axes.y.place(ACCEPTABLE), true),
        ...lines.map(({region, colour}) =>
            studyLine(region.sizes.map(at => [at.size, at.efficiency]), axes, colour)),
        ...lines.flatMap(series => studyDots(study, series, 'efficiency', axes)));
}

/**
 * @param {Study} study
 * @param {StudyRegion[]} regions  The first few are drawn, after the total.
 * @returns {Series[]}
 */
function chooseSeries(study, regions) {
    return [study.total, ...regions.slice(0, SERIES_COLOURS.length)]
        .map((region, index) => ({region, colour: css([INK, ...SERIES_COLOURS][index])}));
}

/**
 * @param {Series[]} lines
 * @returns {HTMLElement}
 */
function seriesLegend(lines) {
    return html('div.toolbar', legend(lines.map(({region, colour}) => [region.name, colour])));
}

/**
 * @param {Study} study
 * @param {number[]} sizes
 * @returns {HTMLElement}
 */
function lossSection(study, sizes) {
    const lines = chooseSeries(study, study.regions.rows);
    const valueColumn = columnKind(value => html('td', quantity(value, study.unit)));
    const last = region => region.sizes[sizes.length - 1];
    const columns = [
        nameColumn('Region', region => region.name),
        ...sizes.map((size, index) => valueColumn(real(size), region => region.sizes[index].mean)),
        ratioColumn('Speed-up', region => last(region).speedup),
        efficiencyColumn('Efficiency', region => last(region).efficiency),
        valueColumn('Lost', region => last(region).lost, 'Beyond the ideal, at the largest size'),
    ];

    return section('study', 'Scaling of the regions',
        ...findings(study, study.unit),
        note(study.caption, 'The ideal total is dashed, and a bar spans the runs of one size.'),
        html('div.columns',
            valuePlot(study, lines, region => region.sizes.map(at => [at.size, at.mean]), sizes),
            regionEfficiencyPlot(study, lines, sizes)),
        seriesLegend(lines),
        sortableTable(columns, study.regions, {name: 'study', by: columns.length - 1}));
}

/**
 * @param {Study} study
 * @param {number[]} sizes
 * @returns {HTMLElement}
 */
function growthSection(study, sizes) {
    const largest = sizes[sizes.length - 1];
    const end = region => study.predict ? region.predicted : region.sizes[sizes.length - 1].mean;
    const lines = chooseSeries(study, [...study.regions.rows].sort((a, b) => end(b) - end(a)));
    const columns = [
        nameColumn('Region', region => region.name),
        nameColumn(study.unit ? `Model (${study.unit})` : 'Model', region => region.model || ''),
        shareColumn(`Error at ${real(largest)}`, region => region.left_out_error,
            'Of a fit that leaves this size out'),
        columnKind(value => html('td', quantity(value, study.unit)))(
            `At ${real(study.predict || largest)}`, end),
        ...study.predict ? [meterColumn('Share', region => region.predicted_share)] : [],
    ];

    return section('growth', 'Growth',
        note(`Dots are measured and lines are fitted, with p for ${study.key}.`,
            !study.predict && 'The option --predict draws them on to a size that was not run.'),
        valuePlot(study, lines, region => region.curve, [...sizes, study.predict || largest]),
        seriesLegend(lines),
        sortableTable(columns, study.regions, {name: 'growth', by: 3}));
}

/**
 * @param {Study} study
 * @returns {Child[]}
 */
export function studySections(study) {
    const sizes = study.total.sizes.map(at => at.size);

    return [lossSection(study, sizes), study.total.curve.length > 0 && growthSection(study, sizes)];
}
