// Builds the page's elements. Text only ever enters as text nodes, so no name becomes markup.

import {recall, recallNumber, remember, slug} from './address.js';

/** @typedef {Node | string | null | false | undefined} Child  The last three are left out. */

/**
 * @param {string} selector  A tag and its classes, as in "p.note".
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function html(selector, ...children) {
    const [tag, ...classes] = selector.split('.');
    const element = document.createElement(tag);

    element.classList.add(...classes.filter(Boolean));
    return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @param {HTMLElement} element
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function fill(element, ...children) {
    element.replaceChildren(...children.flatMap(child => child || []));
    return element;
}

/**
 * Replaces an element's children. If the focus was among them, it goes to one of the new.
 * @param {HTMLElement} element
 * @param {string} heir  Selects that one.
 * @param {...Child} children
 */
export function refill(element, heir, ...children) {
    const hadFocus = element.contains(document.activeElement);
    const successor = fill(element, ...children).querySelector(heir);

    if (hadFocus && successor) {
        successor.focus({preventScroll: true});
    }
}

/**
 * @param {HTMLElement} element
 * @param {Object<string, string | number>} properties  Of CSS.
 * @returns {HTMLElement}
 */
export function styled(element, properties) {
    for (const [name, value] of Object.entries(properties)) {
        element.style.setProperty(name, String(value));
    }
    return element;
}

/**
 * @param {string} id
 * @param {string} title
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function section(id, title, ...children) {
    return Object.assign(html('section', html('h2', title), ...children), {id});
}

/**
 * @param {...(string | null | false | undefined)} sentences
 * @returns {HTMLElement}
 */
export function note(...sentences) {
    return html('p.note', sentences.filter(Boolean).join(' '));
}

/**
 * @param {string} selector
 * @param {string[]} sentences
 * @returns {Child}
 */
export function bullets(selector, sentences) {
    return sentences.length > 0 && html(selector, ...sentences.map(text => html('li', text)));
}

/**
 * @param {Pair[]} entries
 * @returns {HTMLElement}
 */
export function pairs(entries) {
    return html('dl.pairs',
        ...entries.flatMap(pair => pair ? [html('dt', pair[0]), html('dd', pair[1])] : []));
}

/**
 * @param {string} selector
 * @param {string} label
 * @param {function(): void} act
 * @returns {HTMLElement}
 */
export function button(selector, label, act) {
    return Object.assign(html(selector, label), {type: 'button', onclick: act});
}

/**
 * A row of buttons, of which one is pressed. It calls `choose` at once.
 * @param {string} name  Of its setting in the address.
 * @param {string[]} labels  The first is the default.
 * @param {function(number): void} choose
 * @returns {HTMLElement}
 */
export function choice(name, labels, choose) {
    const buttons = labels.map((label, index) => button('button', label, () => {
        remember({[name]: index > 0 ? slug(label) : null});
        press(index);
    }));

    /** @param {number} chosen */
    function press(chosen) {
        buttons.forEach((each, index) => each.setAttribute('aria-pressed', `${index === chosen}`));
        choose(chosen);
    }

    press(Math.max(labels.map(slug).indexOf(recall(name)), 0));
    return html('span.choice', ...buttons);
}

/**
 * A labelled menu. It calls `choose` at once.
 * @param {string} label  It also names the setting in the address.
 * @param {string[]} entries
 * @param {number} initial  Unless the address has another.
 * @param {function(number): void} choose
 * @returns {HTMLElement}
 */
export function menu(label, entries, initial, choose) {
    const select = Object.assign(document.createElement('select'), {autocomplete: 'off'});
    const wanted = recallNumber(slug(label), initial);

    select.append(...entries.map(entry => html('option', entry)));
    select.selectedIndex = wanted < entries.length ? wanted : initial;
    select.onchange = () => {
        remember({[slug(label)]: select.selectedIndex});
        choose(select.selectedIndex);
    };
    choose(select.selectedIndex);
    return html('label.picker', label, select);
}

/**
 * @param {string} name  Of its setting in the address.
 * @param {string} title
 * @param {...Child} children  Hidden until it is opened.
 * @returns {HTMLElement}
 */
export function disclosure(name, title, ...children) {
    const details = html('details', html('summary.on-screen', title), ...children);

    details.open = recall(name) === 'open';
    details.firstChild.onclick = () => remember({[name]: details.open ? null : 'open'});
    return details;
}
