import { arrowTarget, button, find, html } from "./dom.js";

/**
 * @param {Record<string, HTMLElement>} panels by their labels
 * @param {(label: string) => void} [onshow]
 */
export function tabs(panels, onshow) {
  const labels = Object.keys(panels);
  /** @param {string} chosen */
  const show = (chosen) => {
    labels.forEach((label, i) => {
      panels[label].hidden = label !== chosen;
      buttons[i].setAttribute("aria-selected", String(label === chosen));
      buttons[i].tabIndex = label === chosen ? 0 : -1;
    });
    onshow?.(chosen);
  };
  const buttons = labels.map((label, i) => {
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      const next = arrowTarget(event, i, 1, labels.length);
      if (next === undefined) return;
      show(labels[next]);
      buttons[next].focus();
    };
    panels[label].setAttribute("role", "tabpanel");
    panels[label].setAttribute("aria-label", label);
    panels[label].tabIndex = 0;
    return button(label, () => show(label), { role: "tab", onkeydown });
  });
  show(labels[0]);
  const list = html("div", { class: "bar tabs", role: "tablist" }, buttons);
  return { element: html("div", { class: "pane" }, list, Object.values(panels)), buttons, show };
}

/** @type {Map<string, HTMLElement>} */
const banners = new Map();

/**
 * Says something across the top, in place of the last on that subject. With no text, it takes that
 * away.
 * @param {string} subject
 * @param {"trouble" | "note"} [tone]
 * @param {string} [text]
 * @param {HTMLElement[]} actions
 */
export function banner(subject, tone, text, ...actions) {
  if (text && banners.get(subject)?.firstChild?.textContent === text) return;
  banners.get(subject)?.remove();
  banners.delete(subject);
  if (!text) return;
  if (actions.length === 0)
    actions.push(button("Dismiss", () => banner(subject), { class: "quiet" }));
  const element = html("div", { class: `banner ${tone}` }, html("span", {}, text), actions);
  banners.set(subject, find("#banners").appendChild(element));
}

/** @param {string} title @param {(Child | Child[])[]} children */
export function dialog(title, ...children) {
  const close = button("Close", () => element.close(), { class: "quiet" });
  const element = html(
    "dialog",
    { "aria-label": title, onclose: () => element.remove() },
    html("div", { class: "bar" }, html("strong", { class: "grow" }, title), close),
    html("div", { class: "scroll padded" }, ...children),
  );
  document.body.appendChild(element).showModal();
}
