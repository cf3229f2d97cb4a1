// Arrays as cells, each in the colour of the warp that has touched it, and one element's history.
import { arrowTarget, button, card, html, indexAt } from "./dom.js";
import { counted, hueOf } from "./format.js";
import { unlessSame } from "./redraw.js";

/** @typedef {{array: number, index: number}} Chosen */
/**
 * @typedef {{choose: (chosen: Chosen, visits: boolean) => void, scroll: (array: ArrayPicture,
 *   index: number) => void}} Actions
 */

/** @type {Record<string, string>} */
const uses = { ".": "unwritten", h: "given", r: "read", w: "written" };

/** @param {ArrayPicture} array @param {Chosen | undefined} chosen @param {Actions} actions */
function arrayView(array, chosen, { choose, scroll }) {
  const { id, name, width, first, columns, rows, size, firstWrong } = array;
  const [values, warps] = [array.values.split("\t"), array.warps.split("\t")];
  const showsValues = columns <= 10 && rows <= 10;
  const current = chosen?.array === id ? chosen.index : undefined;
  /** @param {number} cell */
  const indexOf = (cell) => first + Math.floor(cell / columns) * width + (cell % columns);
  /** @param {number} cell */
  const cellView = (cell) => {
    const [index, value] = [indexOf(cell), values[cell]];
    const classes = [
      uses[array.uses[cell]],
      array.now[cell] !== "." && `now-${array.now[cell]}`,
      array.verdicts[cell] === "x" && "wrong",
      index === current && "chosen",
    ];
    return html(
      "span",
      {
        "data-index": index,
        class: classes.filter(Boolean).join(" "),
        "--warp": hueOf(Number(warps[cell])),
        title: `${name}[${index}] = ${value}`,
      },
      showsValues &&
        (Number.isFinite(Number(value)) && value.length > 6
          ? Number(Number(value).toPrecision(3))
          : value),
    );
  };
  const cells = Array.from({ length: rows }, (_, row) => {
    const [start, end] = [row * columns, Math.min((row + 1) * columns, values.length)];
    const looks = [values, warps, array.uses, array.now, array.verdicts].map((each) =>
      each.slice(start, end),
    );
    const hasChosen =
      current !== undefined && current >= indexOf(start) && current <= indexOf(end - 1);
    return unlessSame([name, indexOf(start), showsValues, hasChosen && current, ...looks], () =>
      html(
        "div",
        {},
        Array.from({ length: end - start }, (_, column) => cellView(start + column)),
      ),
    );
  });
  /** @param {Event} event */
  const onclick = (event) => {
    const index = indexAt(event);
    if (index !== undefined)
      choose(
        { array: id, index },
        event.target instanceof Element && event.target.matches(".wrong"),
      );
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key === "Enter") return choose({ array: id, index: current ?? first }, true);
    const index = arrowTarget(event, current ?? first, width, size);
    if (index !== undefined)
      choose({ array: id, index: current === undefined ? first : index }, false);
  };
  /** @param {string} sign @param {string} label @param {number} index @param {boolean} exists */
  const page = (sign, label, index, exists) =>
    button(sign, () => scroll(array, index), {
      class: "quiet",
      "aria-label": `${label} of ${name}`,
      disabled: !exists,
    });
  const [top, left] = [Math.floor(first / width), first % width];
  return html(
    "div",
    { class: "array" },
    html(
      "div",
      { class: "actions" },
      html("code", {}, html("strong", {}, name)),
      html(
        "span",
        { class: "muted small" },
        `${array.isShared ? "shared" : "global"} ${array.type}${array.shape.map((extent) => `[${extent}]`).join("")}`,
        values.length < size &&
          (array.shape.length > 1 ? ` from row ${top}, column ${left}` : ` from ${first}`),
      ),
      columns < width && [
        page("←", "Earlier columns", first - 1, left > 0),
        page("→", "Later columns", first + columns, left + columns < width),
      ],
      rows * width < size && [
        page("↑", "Earlier rows", first - width, top > 0),
        page("↓", "Later rows", first + rows * width, (top + rows) * width < size),
      ],
      firstWrong !== null &&
        button("first wrong", () => choose({ array: id, index: firstWrong }, true), {
          class: "link small",
        }),
    ),
    html(
      "div",
      {
        class: `cells ${showsValues ? "valued" : ""} ${rows > 12 ? "dense" : ""}`,
        "--columns": columns,
        role: "group",
        "aria-label": `Elements of ${name}`,
        tabindex: 0,
        onclick,
        onkeydown,
      },
      cells,
    ),
  );
}

/** @param {ArrayPicture[]} arrays @param {Chosen | undefined} chosen @param {Actions} actions */
export function arraysCard(arrays, chosen, actions) {
  const legend = [
    ["given", "given"],
    ["read", "read"],
    ["written", "written"],
    ["now-r", "now"],
    ["wrong", "ends wrong"],
  ].map(([look, label]) =>
    html(
      "span",
      { class: "key" },
      html(
        "span",
        { class: "cells", "--columns": 1 },
        html("span", { class: look, "--warp": hueOf(0) }),
      ),
      label,
    ),
  );
  return (
    arrays.length > 0 &&
    card(
      "Memory",
      legend,
      html(
        "div",
        { class: "arrays" },
        arrays.map((array) => arrayView(array, chosen, actions)),
      ),
    )
  );
}

/** @param {ElementHistory} element @param {number} now @param {(command: string) => void} send */
export function historyView({ name, expected, touches, leftOut }, now, send) {
  const rows = touches.map(({ moment, lane, writes, canBeVisited, text, value }) =>
    html(
      "tr",
      { class: moment > now && "later", "aria-current": moment === now && "step" },
      html(
        "td",
        {},
        canBeVisited &&
          button(`step ${moment}`, () => send(`goto ${moment} ${lane}`), {
            class: "link",
          }),
      ),
      html("td", { class: writes && "strong" }, text),
      html("td", { class: "number" }, html("code", {}, value)),
    ),
  );
  return [
    html(
      "p",
      {},
      html("code", {}, html("strong", {}, name)),
      expected !== null &&
        html(
          "span",
          { class: "costly" },
          expected ? ` should end up as ${expected}.` : " ends up wrong.",
        ),
      !touches.some((touch) => touch.writes) && " It is never written.",
    ),
    html("table", { class: "facts" }, rows),
    leftOut > 0 &&
      html(
        "p",
        { class: "muted" },
        `${counted(leftOut, "other access", "other accesses")}, further from now, are left out.`,
      ),
  ];
}
