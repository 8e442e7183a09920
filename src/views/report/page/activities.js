// What a thread or a device can be doing, and the colours of that.

import {BLUE, GREEN, GREY, ORANGE, PURPLE, css, legend} from './colours.js';

export const ACTIVITY_COLOURS = [BLUE, ORANGE, GREY];

/** @typedef {Array<?{name: string, colour: Colour}>} Activities  Null for one that is not known. */

/** @type {Activities} */
export const DEVICE_ACTIVITIES = [
    {name: 'Kernels', colour: GREEN},
    {name: 'Only transfers', colour: PURPLE},
    {name: 'Idle', colour: GREY},
];

/**
 * @param {Trace} trace
 * @returns {Activities}  Of its threads.
 */
export function activitiesOf(trace) {
    return [trace.has_states && 'Useful', trace.has_mpi && 'MPI',
        trace.has_states ? 'Other' : 'Not known']
        .map((name, index) => name ? {name, colour: ACTIVITY_COLOURS[index]} : null);
}

/**
 * @param {Activities} activities
 * @returns {HTMLElement}
 */
export function activityLegend(activities) {
    return legend(activities.filter(Boolean).map(({name, colour}) => [name, css(colour)]));
}
