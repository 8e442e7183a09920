// The sections of a profile, in order, and the choice of its metric.

import {fill, html, menu, note} from './dom.js';
import {Explorer} from './explorer.js';
import {whole} from './format.js';
import {jobsSection} from './jobs.js';
import {modelsSection} from './models.js';
import {facts, findings} from './summary.js';
import {tasksSection} from './tasks.js';
import {measureName, unpackTree} from './tree.js';

/**
 * @param {Profile} profile
 * @returns {Child[]}
 */
export function profileSections(profile) {
    const {measures, runs} = profile;
    const isConcurrent = profile.task_graphs && profile.task_graphs.total === runs.total;
    const opening = html('div');
    const views = html('div.explorer');

    const names = measures.map(each => measureName(each) + (each.unit && ` (${each.unit})`));
    const picker = menu('Metric', names, 0, index => {
        const tree = unpackTree(profile, measures[index]);
        fill(opening, ...findings(tree.measure, tree.measure.unit));
        fill(views, ...tree.nodes.length > 0 ? new Explorer(profile, tree).sections() : []);
    });

    return [
        facts([
            ['Format', [...new Set(runs.rows.map(run => run.format))].join(', ')],
            runs.total > 1 && ['Runs', whole(runs.total)],
            profile.ranks > runs.total && [profile.jobs ? 'Jobs' : 'Ranks', whole(profile.ranks)],
            profile.threads > profile.ranks && ['Threads', whole(profile.threads)],
            ['Call-tree nodes', whole(profile.node_count)],
            ['Metrics', whole(profile.measure_count)],
        ]),
        !isConcurrent && opening,
        profile.jobs && jobsSection(profile),
        profile.task_graphs && tasksSection(profile),
        profile.fits && modelsSection(profile),
        html('div.toolbar.metric', picker, measures.length < profile.measure_count &&
            html('span.faint', `The page holds the first ${whole(measures.length)}.`)),
        isConcurrent && note('Tasks run at once, so these sums are not the time of the graph.'),
        views,
    ];
}
