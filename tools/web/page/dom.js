// Makes elements. A string is always a text node, so nobody's text can become markup.

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element
 * @param {Record<string, any>} attributes `onclick` is a listener, and `--name` a custom property
 * @param {(Child | Child[])[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) continue;
    if (name.startsWith("on")) Object.assign(element, { [name]: value });
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodesOf(children));
  return element;
}

/** @param {(Child | Child[])[]} children */
export const nodesOf = (children) =>
  children
    .flat()
    .flatMap((child) =>
      child instanceof Node ? [child] : child || child === 0 ? [new Text(String(child))] : [],
    );

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [attributes]
 * @param {(Child | Child[])[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  furnish(document.createElement(tag), attributes, children);

/**
 * @param {string} tag
 * @param {Record<string, any>} [attributes]
 * @param {(Child | Child[])[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} onclick
 * @param {Record<string, any>} [attributes]
 */
export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/**
 * Replaces an element's children. The keyboard stays on whichever has the same `data-key`.
 * @param {Element} parent
 * @param {(Child | Child[])[]} children
 */
export function fill(parent, ...children) {
  const key =
    parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  parent.replaceChildren(...nodesOf(children));
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement || heir instanceof SVGElement)
    heir.focus({ preventScroll: true });
}

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} title @param {Child | Child[]} aside @param {(Child | Child[])[]} children */
export const card = (title, aside, ...children) =>
  html(
    "section",
    { class: "card", "aria-label": title },
    html("h2", {}, title, html("span", { class: "aside" }, aside)),
    ...children,
  );

/** @param {string} title @param {(Child | Child[])[]} children */
export const emptyState = (title, ...children) =>
  html("div", { class: "empty" }, html("h2", {}, title), ...children);

/**
 * Where an arrow key leads in a grid, or nothing for another key.
 * @param {KeyboardEvent} event
 * @param {number} index
 * @param {number} width
 * @param {number} size
 */
export function arrowTarget(event, index, width, size) {
  const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
  if (move === undefined) return undefined;
  event.preventDefault();
  return index + move >= 0 && index + move < size ? index + move : index;
}

/**
 * Which of the elements with a `data-index` an event has come from.
 * @param {Event} event
 */
export function indexAt(event) {
  const index =
    event.target instanceof Element &&
    event.target.closest("[data-index]")?.getAttribute("data-index");
  return index ? Number(index) : undefined;
}
