// What closes a report: the warnings of each result, and how it was made.

import {bullets, disclosure, html, note, pairs, section} from './dom.js';
import {counted, quantity, whole} from './format.js';

/**
 * @param {Row} warning
 * @returns {string}
 */
function describeWarning({message, count, first_place: place}) {
    if (count > 1) {
        return `${message} (${whole(count)} times${place && `, first at ${place}`})`;
    }
    return place ? `${message} (${place})` : message;
}

/**
 * @param {List<*>} list
 * @param {string} noun
 * @returns {Child}
 */
function leftOut(list, noun) {
    const count = list.total - list.rows.length;

    return count > 0 && note(`The result has ${counted(count, `more ${noun}`)}.`);
}

/**
 * @param {Result[]} results
 * @returns {HTMLElement}
 */
export function warningsSection(results) {
    const parts = results.flatMap(({path, warnings, gaps = []}) => [
        results.length > 1 && warnings.total + gaps.length > 0 && html('h3', path),
        bullets('ul.cautions', warnings.rows.map(describeWarning)),
        leftOut(warnings, 'warning'),
        gaps.length > 0 && note('What the input lacks:', ...gaps),
    ]);

    return section('warnings', 'Warnings',
        results.every(result => result.warnings.total === 0) &&
            note('Nothing was dropped, repaired or guessed.'),
        ...parts);
}

/**
 * @param {Result} result
 * @param {number} index
 * @returns {Child[]}
 */
function describeOrigin(result, index) {
    const setting = new Map(result.command.rows.map(({key, value}) => [key, value]));
    const {inputs, metadata} = result;
    const hasRuns = metadata.rows.some(fact => fact.run > 0);
    const details = disclosure(`inputs-${index}`, 'Input files and their metadata',
        pairs(inputs.rows.map(
            input => [`${input.format}, ${quantity(input.size_bytes, 'bytes')}`, input.path])),
        leftOut(inputs, 'file'),
        pairs(metadata.rows.map(
            ({run, key, value}) => [hasRuns ? `${key} (run ${run})` : key, value])),
        leftOut(metadata, 'fact'));

    return [
        pairs([
            ['Result', result.path],
            setting.has('command') && ['Command', setting.get('command')],
            setting.has('directory') && ['Directory', setting.get('directory')],
            setting.has('date') && ['Reduced',
                `${setting.get('date')} on ${setting.get('host')}, by ${result.generator}`],
            ['Input', `${counted(inputs.total, 'file')}, ${quantity(result.input_bytes, 'bytes')}`],
            setting.has('workers') && ['Resources', `${quantity(result.reduce_s, 's')} on ` +
                `${counted(Number(setting.get('workers')), 'worker')}, ` +
                `with at most ${quantity(result.peak_memory_bytes, 'bytes')} of memory each`],
        ]),
        details,
    ];
}

/**
 * @param {Result[]} results
 * @returns {HTMLElement}
 */
export function provenanceSection(results) {
    return section('provenance', 'Provenance', ...results.flatMap(describeOrigin));
}
