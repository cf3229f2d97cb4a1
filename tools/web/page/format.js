/** @type {(number: number) => string} */
export const withCommas = new Intl.NumberFormat("en", { maximumFractionDigits: 6 }).format;

/** @param {number} number */
export const rough = (number) => withCommas(Number(number.toPrecision(3)));

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 0.9995e-3) return `${rough(seconds * 1e6)} µs`;
  return seconds < 0.9995 ? `${rough(seconds * 1e3)} ms` : `${rough(seconds)} s`;
}

/** @param {number} count @param {string} noun @param {string} [plural] */
export const counted = (count, noun, plural = `${noun}s`) =>
  `${withCommas(count)} ${count === 1 ? noun : plural}`;

/**
 * "8 × 4", without the axes that are not used.
 * @param {number[]} shape
 */
export const shapeText = (shape) =>
  shape
    .filter((_, axis) => axis === 0 || shape.slice(axis).some((extent) => extent > 1))
    .join(" × ");

/** @param {number[]} shape */
export const volume = (shape) => shape.reduce((product, extent) => product * extent, 1);

/**
 * "5" or "(1, 2)".
 * @param {number} index
 * @param {number[]} shape
 */
export function placeText(index, [x, y, z]) {
  if (y * z === 1) return String(index);
  const place = [index % x, Math.floor(index / x) % y, Math.floor(index / x / y)];
  return `(${place.slice(0, z === 1 ? 2 : 3).join(", ")})`;
}

/**
 * "0–3, 8".
 * @param {number[]} numbers in rising order
 */
export function runsText(numbers) {
  const starts = numbers.filter((number) => !numbers.includes(number - 1));
  const ends = numbers.filter((number) => !numbers.includes(number + 1));
  return starts.map((start, i) => (start === ends[i] ? start : `${start}–${ends[i]}`)).join(", ");
}

/**
 * A warp has one hue in every picture, and far from its neighbours'. Red is kept for what is wrong.
 * @param {number} warp
 */
export const hueOf = (warp) => String(55 + ((200 + warp * 107) % 280));

/** @param {"lab" | "debug" | "speed"} view @param {string} lab */
export const addressOf = (view, lab) => `#/${view}/${lab}`;
