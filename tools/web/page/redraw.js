// A debugger's step changes few of a picture's thousands of parts, so only those are made and drawn.
import { nodesOf } from "./dom.js";

/** @type {WeakMap<Node, {key: string, make: () => Element}>} */
const recipes = new WeakMap();

/**
 * Stands for a part that redraw() makes only if the one in its place had another key.
 * @param {unknown[]} key all that its looks depend on
 * @param {() => Element} make
 */
export function unlessSame(key, make) {
  const standIn = new Comment();
  recipes.set(standIn, { key: key.join("\n"), make });
  return standIn;
}

/**
 * @param {Node} node
 * @returns {Node} with its stand-ins made
 */
function made(node) {
  const recipe = recipes.get(node);
  if (recipe) {
    const part = recipe.make();
    recipes.set(part, recipe);
    return part;
  }
  for (const child of [...node.childNodes]) {
    const part = made(child);
    if (part !== child) child.replaceWith(part);
  }
  return node;
}

/** @param {HTMLElement | SVGElement} old @param {HTMLElement | SVGElement} fresh */
function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name) || name === "open") continue;
    if (value === null) old.removeAttribute(name);
    else if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
}

/**
 * Makes an element's children like these. The keyboard and the scroll bars stay where they are.
 * @param {Node} parent
 * @param {(Child | Child[])[]} children
 */
export function redraw(parent, ...children) {
  const olds = [...parent.childNodes];
  const nodes = nodesOf(children);
  nodes.forEach((fresh, i) => {
    const old = olds[i];
    if (!old) {
      parent.appendChild(made(fresh));
    } else if (recipes.has(old) || recipes.has(fresh) || old.nodeName !== fresh.nodeName) {
      if (!recipes.has(old) || recipes.get(old)?.key !== recipes.get(fresh)?.key)
        old.replaceWith(made(fresh));
    } else if (old instanceof HTMLElement || old instanceof SVGElement) {
      const model = /** @type {typeof old} */ (fresh);
      copyAttributes(
        Object.assign(old, { onclick: model.onclick, onkeydown: model.onkeydown }),
        model,
      );
      redraw(old, [...model.childNodes]);
    } else if (old.nodeValue !== fresh.nodeValue) {
      old.nodeValue = fresh.nodeValue;
    }
  });
  for (const old of olds.slice(nodes.length)) old.remove();
}
