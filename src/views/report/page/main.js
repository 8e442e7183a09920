// Draws the report from the data in the page. types.js describes them.

import {followAddress, refreshLinks, sectionLink} from './address.js';
import {comparisonSections} from './comparison.js';
import {fill, html, menu, note, section} from './dom.js';
import {profileSections} from './profile.js';
import {provenanceSection, warningsSection} from './provenance.js';
import {scalingSections} from './scaling.js';
import {studySections} from './study.js';
import {findings, shortNames} from './summary.js';
import {traceSections} from './trace.js';

/**
 * @param {Result} result
 * @returns {Child[]}
 */
function resultSections(result) {
    return result.kind === 'trace' ? traceSections(result) : profileSections(result);
}

/** Links to each section from the bar at the top. */
function listSections() {
    const links = [...document.querySelectorAll('section')].map(
        part => sectionLink(part.id, part.firstChild.textContent));

    fill(document.getElementById('contents'), html('strong', 'shardprof'), ...links);
    refreshLinks();
}

/**
 * The scaling of the traces, and then one result at a time: at first the largest trace.
 * @param {Report} report
 * @param {string[]} names
 * @returns {Child[]}
 */
function severalResults({results, scaling}, names) {
    const runs = results.filter(result => result.kind === 'trace')
        .map(({ranks, threads}, index) => ({name: names[index], ranks, threads}));
    const chosen = html('div');
    const picker = menu('Result', names, Math.max(runs.length - 1, 0),
        index => fill(chosen, ...resultSections(results[index])));

    return [
        ...scaling ? [...findings(scaling), ...scalingSections(scaling, runs)] : [],
        section('result', 'One result in detail', html('div.toolbar', picker)),
        chosen,
    ];
}

/**
 * @param {Report} report
 * @returns {{title: string, parts: Child[]}}
 */
function reportBody(report) {
    const {results, scaling, study, comparison} = report;

    if (comparison) {
        return {
            title: `${comparison.new} against ${comparison.old}`,
            parts: comparisonSections(comparison),
        };
    }

    const names = shortNames(results);
    const [first, ...others] = names;
    const span = others.length > 1 ? `${first} to ${others.pop()}` : names.join(' and ');
    return {
        title: scaling ? `Scaling: ${span}` : span,
        parts: [
            ...study ? studySections(study) : [],
            ...results.length > 1 ? severalResults(report, names) : resultSections(results[0]),
            warningsSection(results),
            provenanceSection(results),
        ],
    };
}

/** @param {Report} report */
function drawReport(report) {
    const {title, parts} = reportBody(report);

    document.title = `${title} \u2013 shardprof`;
    fill(document.getElementById('report'), html('h1', title), ...parts, html('footer',
        note(`Written by shardprof ${report.version}. Ranks and threads count from 0.`)));
    listSections();
}

const pageData = JSON.parse(document.getElementById('data').textContent);

addEventListener('settings', listSections);
followAddress(() => drawReport(pageData));
