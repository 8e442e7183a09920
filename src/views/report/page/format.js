// Numbers as people read them. A missing value (null or NaN) is a dash.

const DASH = '\u2013';
const NANOSECONDS = new Map([['s', 1e9], ['ms', 1e6], ['us', 1e3], ['ns', 1]]);
const SIZE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];
const WHOLE = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});

/**
 * @param {function(number): string} spell
 * @returns {function(?number): string}
 */
function orDash(spell) {
    return value => Number.isFinite(value) ? spell(value) : DASH;
}

/**
 * @param {number} value
 * @returns {string}
 */
function threeDigits(value) {
    return Math.abs(value) >= 99.95 ? WHOLE.format(value) : value.toPrecision(3);
}

/**
 * The unit in which a value reads best, and how many of the value's own units make one of it.
 * @param {number} value
 * @param {string} unit
 * @returns {{name: string, size: number}}
 */
export function fitUnit(value, unit) {
    const magnitude = Math.abs(value);

    if (NANOSECONDS.has(unit)) {
        const own = NANOSECONDS.get(unit);
        const fits = [...NANOSECONDS].find(([, size]) => magnitude * own >= 0.9995 * size);
        const [name, size] = fits || (magnitude === 0 ? [unit, own] : ['ns', 1]);
        return {name: name.replace('u', '\u00b5'), size: size / own};
    }
    if (unit === 'bytes') {
        const power = Math.floor(Math.log2(Math.max(magnitude, 1)) / 10);
        const index = Math.min(power, SIZE_UNITS.length - 1);
        return {name: SIZE_UNITS[index], size: 1024 ** index};
    }
    return {name: unit, size: 1};
}

export const percent = orDash(share => `${(100 * share).toFixed(1)}%`);
export const whole = orDash(value => WHOLE.format(value));
export const decimal = orDash(value => value.toFixed(2));

export const real = orDash(value => {
    const magnitude = Math.abs(value);

    if (magnitude >= 1e15 || (magnitude > 0 && magnitude < 1e-4)) {
        return value.toExponential(2);
    }
    return magnitude >= 1000 ? WHOLE.format(value) : String(Number(value.toPrecision(4)));
});

/**
 * @param {?number} value
 * @param {string} unit  Of a column or a metric.
 * @returns {string}
 */
export function quantity(value, unit) {
    if (!Number.isFinite(value) || value === 0) {
        return real(value);
    }
    if (!NANOSECONDS.has(unit) && unit !== 'bytes') {
        return real(value) + (unit === '' || unit === '%' ? unit : ` ${unit}`);
    }

    const {name, size} = fitUnit(value, unit);
    return `${name === 'B' ? real(value) : threeDigits(value / size)} ${name}`;
}

/**
 * @param {?number} nanoseconds
 * @returns {string}
 */
export function duration(nanoseconds) {
    return quantity(nanoseconds, 'ns');
}

/**
 * An interval of time, with enough digits to tell its ends apart.
 * @param {number} start  In nanoseconds, as is `end`.
 * @param {number} end
 * @param {number} [precision]  The digits of its length that they keep.
 * @returns {string}
 */
export function interval(start, end, precision = 2) {
    const {name, size} = fitUnit(end, 'ns');
    const magnitude = Math.floor(Math.log10(Math.max(end - start, 1) / size));
    const digits = Math.max(0, precision - 1 - magnitude);

    return `${(start / size).toFixed(digits)} to ${(end / size).toFixed(digits)} ${name}`;
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}  As in "1,024 ranks".
 */
export function counted(count, noun) {
    return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {Bands} ranks
 * @param {number} band
 * @returns {string}  As in "rank 3" or "ranks 100 to 199".
 */
export function bandName(ranks, band) {
    const first = ranks.first + band * ranks.width;
    const last = Math.min(first + ranks.width, ranks.first + ranks.items) - 1;

    return first === last ? `rank ${first}` : `ranks ${first} to ${last}`;
}

/**
 * @param {string} location  Extrae's begin with the bare number of a line: "45 (solver.c)".
 * @returns {string}
 */
export function codePlace(location) {
    return /^\d+( |$)/.test(location) ? `line ${location}` : location;
}

/**
 * @param {string} text
 * @returns {string}  One word of a shell's command, which is taken for no flag.
 */
export function shellPath(text) {
    const path = text.startsWith('-') ? `./${text}` : text;

    return /^[\w./+,@%:-]+$/.test(path) ? path : `'${path.replaceAll('\'', '\'\\\'\'')}'`;
}
