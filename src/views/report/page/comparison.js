// The page of `compare --to html`: what changed, and how that stands against the noise.

import {slug} from './address.js';
import {html, note, section, styled} from './dom.js';
import {findings} from './summary.js';
import {nameColumn, sortableTable, wide} from './table.js';

/**
 * @typedef {Object} Comparison
 * @property {string} old
 * @property {string} new
 * @property {string} verdict
 * @property {string} thresholds
 * @property {string} noise_rule
 * @property {string[]} cautions
 * @property {Array<List<Change> & {title: string}>} lists  Each in the order of `compare`.
 *
 * @typedef {Object} Change
 * @property {string} section
 * @property {string} name
 * @property {string} metric
 * @property {string} group
 * @property {string} status
 * @property {?number} old
 * @property {?number} new
 * @property {?number} delta
 * @property {?number} percent
 * @property {?number} margin  Half the interval, in percent; null with too few runs.
 * @property {number} old_runs
 * @property {number} new_runs
 * @property {Object<string, string>} texts  Of the five figures, as `compare` spells them.
 */

const CHANGE_TONES = new Map([['regressed', 'bad'], ['improved', 'good']]);

/**
 * @param {Change} change
 * @param {number} reach  The percentage at either end.
 * @returns {HTMLElement}  A bar over the interval, and a line at no change.
 */
function intervalBar({percent: middle, margin, status}, reach) {
    const bar = styled(html('span'), {
        'margin-left': `${50 + 50 * (middle - margin) / reach}%`,
        width: `${100 * margin / reach}%`,
    });

    return html(`span.meter.interval.${CHANGE_TONES.get(status) || ''}`, bar);
}

/**
 * @param {List<Change> & {title: string}} list
 * @returns {HTMLElement}
 */
function changesSection(list) {
    const {title, rows} = list;
    const tested = rows.filter(change => change.margin !== null);
    const reach = Math.max(...tested.map(change => Math.abs(change.percent) + change.margin)) || 1;
    const measured = change =>
        [change.section, change.metric, change.group].filter(Boolean).join(', ');
    const figure = (heading, key) =>
        ({title: heading, value: change => change[key], cell: ({texts}) => html('td', texts[key])});
    const columns = [
        nameColumn('Name', change => change.name, measured),
        figure('Old', 'old'),
        figure('New', 'new'),
        figure('Difference', 'delta'),
        figure('Percent', 'percent'),
        tested.length > 0 && {...wide(figure('Interval', 'margin')), cell: change => html('td',
            change.texts.margin, change.margin !== null && intervalBar(change, reach))},
        tested.length > 0 && {title: 'Runs', value: change => change.new_runs,
            cell: change => html('td', `${change.old_runs}, ${change.new_runs}`)},
        rows.some(change => change.status !== title) && nameColumn('Status', each => each.status),
    ].filter(Boolean);

    return section(slug(title), title[0].toUpperCase() + title.slice(1),
        sortableTable(columns, list, {name: slug(title), first: 20}));
}

/**
 * @param {Comparison} comparison
 * @returns {Child[]}
 */
export function comparisonSections(comparison) {
    return [
        ...findings({cautions: comparison.cautions, findings: [comparison.verdict]}),
        note(comparison.thresholds, comparison.noise_rule),
        ...comparison.lists.filter(list => list.total > 0).map(changesSection),
    ];
}
