// Draws the report from the data in the page. types.js describes them.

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
        part => Object.assign(html('a', part.firstChild.textContent), {href: `#${part.id}`}));

    fill(document.getElementById('contents'), html('strong', 'shardprof'), ...links);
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
    const picker = menu('Result', names, Math.max(runs.length - 1, 0), index => {
        fill(chosen, ...resultSections(results[index]));
        listSections();
    });

    return [
        ...scaling ? [...findings(scaling), ...scalingSections(scaling, runs)] : [],
        section('result', 'One result in detail', html('div.toolbar', picker)),
        chosen,
    ];
}

/** @param {Report} report */
function drawReport(report) {
    const {results, scaling} = report;
    const names = shortNames(results);
    const [first, ...others] = names;
    const span = others.length > 1 ? `${first} to ${others.pop()}` : names.join(' and ');
    const title = scaling ? `Scaling: ${span}` : span;

    document.title = `${title} \u2013 shardprof`;
    fill(document.getElementById('report'),
        html('h1', title),
        ...report.study ? studySections(report.study) : [],
        ...results.length > 1 ? severalResults(report, names) : resultSections(results[0]),
        warningsSection(results),
        provenanceSection(results),
        html('footer',
            note(`Written by shardprof ${report.version}. Ranks and threads count from 0.`)));
    listSections();
}

drawReport(JSON.parse(document.getElementById('data').textContent));
