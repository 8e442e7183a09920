// What opens a report: the size of the run, and the findings.

import {sectionLink} from './address.js';
import {bullets, html} from './dom.js';
import {quantity} from './format.js';

/**
 * @param {Pair[]} entries
 * @returns {HTMLElement}
 */
export function facts(entries) {
    return html('dl.facts', ...entries.map(
        pair => pair && html('div', html('dt', pair[0]), html('dd', pair[1]))));
}

/**
 * @param {string} text
 * @param {Evidence} [evidence]
 * @param {string} unit  Of its loss.
 * @returns {HTMLElement}
 */
function findingItem(text, evidence, unit) {
    const {loss, advice, section} = evidence || {};

    return html('li', html('span.finding', text), section && html('div.next',
        loss > 0 && html('span.loss', `Costs ${quantity(loss, unit)}.`),
        advice && html('span.advice', advice),
        sectionLink(section, 'See the evidence')));
}

/**
 * @param {Findings} source
 * @param {string} [unit]  Of the losses.
 * @returns {Child[]}
 */
export function findings({cautions, findings: texts, evidence = []}, unit = 'ns') {
    return [
        bullets('ul.cautions', cautions),
        texts.length > 0 && html('ul.findings',
            ...texts.map((text, index) => findingItem(text, evidence[index], unit))),
    ];
}

/**
 * The results' paths, without the directories that all share, and without ".h5".
 * @param {Result[]} results
 * @returns {string[]}
 */
export function shortNames(results) {
    let shared = results[0].path.replace(/[^/]*$/, '');

    while (!results.every(result => result.path.startsWith(shared))) {
        shared = shared.replace(/[^/]*\/$/, '');
    }
    return results.map(result => result.path.slice(shared.length).replace(/\.h5$/, ''));
}
