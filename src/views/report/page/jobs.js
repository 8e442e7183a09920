// The jobs of the Swift compiler on a time axis.

import {recallNumber, remember} from './address.js';
import {CATEGORIES, INK, OTHER_CATEGORY, VERMILION, css, legend} from './colours.js';
import {fill, html, note, section} from './dom.js';
import {duration, interval, percent, whole} from './format.js';
import {linearAxis, painting, plot, roundValues} from './plot.js';
import {byRun} from './runs.js';
import {
    makePickable, meterColumn, nameColumn, rankColumn, sortableTable, timeColumn,
} from './table.js';

/** @typedef {{job: Row, start: number, end: number}} JobSpan  In ns from the first job's start. */

/** Those before the colour of a failure. */
const MODULE_COLOURS = CATEGORIES.slice(0, CATEGORIES.indexOf(VERMILION));

/**
 * Puts each span in the first lane that is free.
 * @param {JobSpan[]} spans
 * @returns {JobSpan[][]}
 */
function packLanes(spans) {
    const lanes = [];

    for (const span of [...spans].sort((a, b) => a.start - b.start)) {
        const free = lanes.find(lane => lane[lane.length - 1].end <= span.start);
        if (free) {
            free.push(span);
        } else {
            lanes.push([span]);
        }
    }
    return lanes;
}

/**
 * @param {Row} job
 * @returns {string}
 */
function jobKind(job) {
    return job.failures > 0 ? `${job.kind}, failed` : job.kind;
}

/**
 * The modules of the longest jobs get colours of their own.
 * @param {Row[]} jobs  The longest first.
 * @returns {function(Row): [string, Colour]}  A job's entry in the legend.
 */
function jobPalette(jobs) {
    const modules = [...new Set(jobs.filter(job => job.kind !== 'driver').map(job => job.module))];

    return job => {
        const colour = MODULE_COLOURS[modules.indexOf(job.module)];
        if (job.failures > 0 || job.kind === 'driver') {
            return job.failures > 0 ? ['Failed', VERMILION] : ['Driver', INK];
        }
        return colour ? [job.module, colour] : ['Other modules', OTHER_CATEGORY];
    };
}

/**
 * @param {JobSpan} span
 * @returns {Tip}
 */
function describeJob({job, start, end}) {
    return {
        title: `${job.module} ${job.input}`,
        values: [
            ['Job', `${job.rank}: ${jobKind(job)}`],
            ['Duration', job.wall_us < 0 ? 'unknown' : duration(end - start)],
            ['Time', interval(start, end)],
            ['Target', `${job.triple}, ${job.opt}`],
            job.incrementality !== null && ['Jobs rerun', percent(job.incrementality / 100)],
        ],
    };
}

/**
 * @param {JobSpan[]} spans
 * @param {function(Row): [string, Colour]} palette
 * @returns {HTMLElement}
 */
function jobsPlot(spans, palette) {
    const lanes = [true, false].flatMap(
        isDriver => packLanes(spans.filter(span => (span.job.kind === 'driver') === isDriver)));
    const height = Math.min(Math.max(26 * lanes.length, 52), 400);
    const x = linearAxis('Time', 'ns', 0, Math.max(...spans.map(span => span.end)), 8);
    const ticks = roundValues(0, lanes.length - 1, height / 30, 1)
        .map(lane => ({at: 1 - (lane + 0.5) / lanes.length, label: String(lane)}));
    const hairline = 0.001;

    /** @param {Brush} brush */
    const paint = brush => lanes.forEach((lane, index) => lane.forEach(({job, start, end}) => brush(
        palette(job)[1], x.place(start), 1 - (index + 0.9) / lanes.length,
        Math.max(x.place(end - start) - hairline, hairline), 0.8 / lanes.length)));

    /** @type {function(number, number): ?Tip} */
    const describe = (across, down) => {
        const span = lanes[Math.floor(down * lanes.length)].find(({start, end}) =>
            x.place(start) - hairline <= across && across <= x.place(end) + hairline);
        return span ? describeJob(span) : null;
    };

    const stops = lanes.map(lane => lane.map(({start, end}) => x.place((start + end) / 2)));
    return plot({x, y: {title: 'Lane', ticks}, height, describe, stops}, painting(height, paint));
}

/**
 * @param {Row} job
 * @returns {Child[]}
 */
function jobPhases({rank, module, input, wall_us: wall, phases}) {
    return [
        html('h3', `Phases of job ${rank}`, html('span.place', ` ${module} ${input}`)),
        !phases && note('The page holds the phases of the longest jobs only.'),
        phases && note(phases.total > 0 ? 'Timers nest, so their times overlap.' :
            'This job has no timers but that of the whole.'),
        phases && phases.total > 0 && sortableTable([
            nameColumn('Phase', phase => phase.name),
            timeColumn('Time', phase => 1000 * phase.time_us),
            meterColumn('Of job', phase => wall > 0 ? phase.time_us / wall : null),
        ], phases, {name: 'job-phases', by: 1}),
    ];
}

/**
 * The table of jobs, and the phases of the one that is chosen in it.
 * @param {JobSpan[]} spans  The longest first.
 * @returns {Child[]}
 */
function jobsTable(spans) {
    const jobs = spans.map(span => span.job);
    const phases = html('div');
    let picked = jobs.find(job => job.rank === recallNumber('job', NaN)) ||
        jobs.find(job => job.kind !== 'driver') || jobs[0];

    /** @type {function(JobSpan, HTMLElement): void} */
    const adorn = ({job}, row) => {
        row.classList.toggle('picked', job === picked);
        makePickable(row, () => {
            remember({job: job.rank});
            picked = job;
            [...row.parentNode.children].forEach(
                each => each.classList.toggle('picked', each === row));
            fill(phases, ...jobPhases(job));
        });
    };

    return [
        sortableTable([
            nameColumn('Module', ({job}) => job.module),
            nameColumn('Input', ({job}) => job.input),
            nameColumn('Kind', ({job}) => jobKind(job)),
            rankColumn('Job', ({job}) => job.rank),
            timeColumn('Start', span => span.start),
            timeColumn('Duration', span => span.job.wall_us < 0 ? null : span.end - span.start),
        ], {rows: spans, total: spans.length}, {name: 'jobs', by: 5, adorn}),
        fill(phases, ...jobPhases(picked)),
    ];
}

/**
 * @param {Row[]} jobs  Of one run.
 * @returns {Child[]}
 */
function drawJobs(jobs) {
    const origin = Math.min(...jobs.map(job => job.start_us));
    const spans = jobs.map(job => {
        const start = 1000 * (job.start_us - origin);
        return {job, start, end: start + 1000 * Math.max(job.wall_us, 0)};
    });
    const palette = jobPalette(jobs);
    const entries = [...new Map(jobs.map(palette))].map(([label, colour]) => [label, css(colour)]);

    return [html('div.toolbar', legend(entries)), jobsPlot(spans, palette), ...jobsTable(spans)];
}

/**
 * @param {Profile} profile
 * @returns {HTMLElement}
 */
export function jobsSection(profile) {
    const {rows, total} = profile.jobs;

    return section('jobs', 'Jobs',
        note('Each job is in the first lane that was free when it began; drivers come first.',
            'Choose a job in the table to see its phases.',
            rows.length < total &&
                `The page holds the ${whole(rows.length)} longest of ${whole(total)}.`),
        ...byRun('Build', profile, rows, drawJobs));
}
