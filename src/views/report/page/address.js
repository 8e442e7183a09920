// The state of the page, which lives in its address so that Back, reload and a mailed link work.
// Whatever draws reads its settings from here, and must accept any text for them.

/** The setting that names the section to scroll to. */
const PLACE = 'at';

/** The setting to which all others belong, so that they end when it changes. */
const SCOPE = 'result';

/** The settings that the page shows. */
let drawnSettings = '';

/** @returns {URLSearchParams} */
function readSettings() {
    return new URLSearchParams(location.hash.slice(1));
}

/**
 * @param {Object<string, ?(string | number)>} changes  Null removes a setting.
 * @returns {string}
 */
function addressWith(changes) {
    const settings = SCOPE in changes ? new URLSearchParams() : readSettings();

    for (const [name, value] of Object.entries(changes)) {
        if (value === null) {
            settings.delete(name);
        } else {
            settings.set(name, String(value));
        }
    }
    return `#${settings}`;
}

/**
 * @param {string} text
 * @returns {string}  As it stands in the address: "Of run" is "of-run".
 */
export function slug(text) {
    return text.toLowerCase().replace(/[^a-z0-9]+/g, '-');
}

/**
 * @param {string} name
 * @returns {?string}
 */
export function recall(name) {
    return readSettings().get(name);
}

/**
 * @param {string} name
 * @param {number} fallback  For anything but a whole number.
 * @returns {number}
 */
export function recallNumber(name, fallback) {
    return /^\d+$/.test(recall(name)) ? Number(recall(name)) : fallback;
}

/**
 * Records what the caller is about to draw, as one step of the history.
 * @param {Object<string, ?(string | number)>} changes
 * @param {boolean} [amends]  It continues the last step, as a further letter of a search does.
 */
export function remember(changes, amends = false) {
    if (addressWith(changes) !== addressWith({})) {
        history[amends ? 'replaceState' : 'pushState'](null, '', addressWith(changes));
        drawnSettings = addressWith({[PLACE]: null});
        queueMicrotask(() => dispatchEvent(new Event('settings')));
    }
}

/** Scrolls to the section that the address names, and lets the keyboard go on from there. */
function visitPlace() {
    const place = document.getElementById(recall(PLACE));

    if (place) {
        place.tabIndex = -1;
        place.focus({preventScroll: true});
        place.scrollIntoView();
    }
}

/**
 * @param {string} id  Of a section.
 * @param {string} label
 * @returns {HTMLElement}
 */
export function sectionLink(id, label) {
    const link = Object.assign(document.createElement('a'), {textContent: label});

    link.dataset.section = id;
    link.onclick = event => {
        if (!event.ctrlKey && !event.metaKey && !event.shiftKey) {
            event.preventDefault();
            remember({[PLACE]: id});
            visitPlace();
        }
    };
    return link;
}

/** Lets each link carry the settings, and hides those to sections that the page lacks. */
export function refreshLinks() {
    for (const link of document.querySelectorAll('a[data-section]')) {
        link.href = addressWith({[PLACE]: link.dataset.section});
        link.hidden = !document.getElementById(link.dataset.section);
    }
}

/**
 * Draws the page, now and whenever the browser goes to other settings.
 * @param {function(): void} draw
 */
export function followAddress(draw) {
    const drawIfChanged = () => {
        if (drawnSettings !== addressWith({[PLACE]: null})) {
            drawnSettings = addressWith({[PLACE]: null});
            draw();
        }
    };

    addEventListener('popstate', drawIfChanged);
    drawIfChanged();
    if (performance.getEntriesByType('navigation').every(({type}) => type === 'navigate')) {
        visitPlace();
    }
}
