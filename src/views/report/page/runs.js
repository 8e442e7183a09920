// Shows the rows of a profile's table for one run at a time.

import {fill, html, menu} from './dom.js';

/**
 * @param {string} label  Of the menu.
 * @param {Profile} profile
 * @param {Row[]} rows  Each has a `run`.
 * @param {function(Array<*>): Child[]} draw  Gets the rows of a run.
 * @returns {Child[]}
 */
export function byRun(label, profile, rows, draw) {
    const runs = [...new Set(rows.map(row => row.run))].sort((a, b) => a - b);
    const names = runs.map(run => (profile.runs.rows[run] || {path: `run ${run}`}).path);
    const view = html('div');
    const picker = menu(label, names, 0,
        index => fill(view, ...draw(rows.filter(row => row.run === runs[index]))));

    return [runs.length > 1 && html('div.toolbar', picker), view];
}
