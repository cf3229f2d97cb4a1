// The grid of a launch, and a block's warps along its time line.
import { arrowTarget, card, html, indexAt, svg } from "./dom.js";
import { hueOf, placeText, shapeText, volume } from "./format.js";
import { unlessSame } from "./redraw.js";

/** @typedef {(command: string) => void} Send */

/**
 * A picture whose parts have a `data-index`, one of which is chosen by a click or by the arrow
 * keys.
 * @param {string} label
 * @param {number} chosen
 * @param {number} width
 * @param {number} size
 * @param {(index: number) => void} choose
 */
const chooser = (label, chosen, width, size, choose) => ({
  role: "group",
  "aria-label": label,
  tabindex: 0,
  /** @param {Event} event */
  onclick(event) {
    const index = indexAt(event);
    if (index !== undefined) choose(index);
  },
  /** @param {KeyboardEvent} event */
  onkeydown(event) {
    const index = arrowTarget(event, chosen, width, size);
    if (index !== undefined) choose(index);
  },
});

/** @param {Launch} launch @param {Send} send */
function gridView({ grid, blocks, firstBlock, block }, send) {
  const width = Math.min(grid[0], 32);
  /** @type {Record<string, string>} */
  const states = { ".": "to come", r: "running", e: "ended" };
  const cells = [...blocks].map((state, i) =>
    unlessSame([grid, firstBlock + i, state, firstBlock + i === block], () =>
      html("span", {
        "data-index": firstBlock + i,
        "data-state": states[state],
        class: firstBlock + i === block && "chosen",
        title: `block ${placeText(firstBlock + i, grid)}: ${states[state]}`,
      }),
    ),
  );
  return html(
    "div",
    { class: "grid-row" },
    html("span", { class: "muted small" }, "Grid"),
    html(
      "div",
      {
        class: "blocks",
        "--columns": width,
        ...chooser("Blocks", block, width, volume(grid), (index) => send(`block ${index}`)),
      },
      cells,
    ),
    html(
      "span",
      { class: "muted small" },
      `block ${placeText(block, grid)}`,
      blocks.length < volume(grid) &&
        `; ${firstBlock} to ${firstBlock + blocks.length - 1} are shown`,
    ),
  );
}

/**
 * @param {Launch} launch
 * @param {number} focusLane
 * @param {number} height of a row
 * @param {Send} send
 */
function lanesView({ warps, warp, threads, block }, focusLane, height, send) {
  const [left, pitch] = [20, 5.5];
  const rows = warps.map(({ status, lanes, line }, index) => {
    const count = Math.min(32, volume(threads) - index * 32);
    const isLive = status === "running" || status === "at a barrier";
    const words =
      status === "running"
        ? `line ${line?.number ?? "?"}`
        : status === "at a barrier"
          ? "barrier"
          : status === "ended"
            ? "ended"
            : "to come";
    const make = () =>
      svg(
        "g",
        {
          transform: `translate(0 ${index * height})`,
          "--warp": hueOf(block * warps.length + index),
        },
        svg("title", {}, `warp ${index}, from thread ${placeText(index * 32, threads)}: ${status}`),
        (height >= 11 || index % 4 === 0) &&
          svg("text", { x: left - 5, y: height / 2, class: "end small" }, index),
        Array.from({ length: count }, (_, lane) =>
          svg("rect", {
            "data-index": index * 32 + lane,
            x: left + lane * pitch,
            y: 1,
            width: pitch - 1,
            height: height - 2,
            rx: 1,
            class: `lane ${isLive && (lanes >>> lane) & 1 ? "active" : ""} ${index === warp && lane === focusLane ? "chosen" : ""}`,
          }),
        ),
        (height >= 11 || index === warp) &&
          svg(
            "text",
            {
              x: left + 32 * pitch + 5,
              y: height / 2,
              class: `small ${index === warp ? "strong" : ""}`,
            },
            words,
          ),
      );
    return unlessSame([threads, block, lanes, words, index === warp && focusLane], make);
  });
  return svg(
    "svg",
    {
      class: "chart",
      width: 250,
      height: warps.length * height,
      ...chooser("Threads", warp * 32 + focusLane, 32, volume(threads), (thread) =>
        send(`thread ${thread}`),
      ),
    },
    rows,
  );
}

/**
 * A step's height is the share of its warp's lanes that are active.
 * @param {Launch} launch
 * @param {Moment} now
 * @param {Stop[]} stops
 * @param {number} height
 * @param {Send} send
 */
function timelineView({ timeline, warps, block }, now, stops, height, send) {
  const { moments, activeLanes, barriers } = timeline;
  const [total, current] = [warps.length * height, moments.indexOf(now.moment)];
  const gap = moments.length < 120 ? 0.12 : 0;
  const outlines = warps.map(() => ({ taken: "", ahead: "" }));
  timeline.warps.forEach((warp, i) => {
    const tall = Math.max(((height - 2) * activeLanes[i]) / 32, 1.5);
    outlines[warp][i <= current ? "taken" : "ahead"] +=
      `M${i + gap / 2} ${(warp + 1) * height - 1}v${-tall}h${1 - gap}v${tall}z`;
  });
  const steps = outlines.flatMap((outline, warp) =>
    Object.entries(outline).map(([look, d]) =>
      svg("path", { class: look, d, "--warp": hueOf(block * warps.length + warp) }),
    ),
  );
  /** @param {MouseEvent & {currentTarget: Element}} event */
  const onclick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    send(
      `goto ${moments[Math.min(Math.floor(((clientX - left) / width) * moments.length), moments.length - 1)]}`,
    );
  };
  const marks = stops.map((stop) => moments.indexOf(stop.moment)).filter((i) => i >= 0);
  return svg(
    "svg",
    {
      class: "chart timeline",
      height: total,
      viewBox: `0 0 ${moments.length} ${total}`,
      preserveAspectRatio: "none",
      ...chooser("Time line", current, 10, moments.length, (i) => send(`goto ${moments[i]}`)),
      onclick,
    },
    steps,
    barriers.map((i) => svg("path", { class: "barrier", d: `M${i} 0V${total}` })),
    marks.map((i) =>
      svg("rect", { class: "found", x: i, y: timeline.warps[i] * height, width: 1, height }),
    ),
    svg("path", { class: "cursor", d: `M${current + 0.5} 0V${total}` }),
  );
}

/** @param {Moment} now @param {Stop[]} stops @param {Send} send */
export function threadsCard(now, stops, send) {
  const { launch } = now;
  if (!launch) return null;
  const { warps, timeline } = launch;
  const height = warps.length <= 8 ? 16 : warps.length <= 16 ? 11 : 6;
  const leftOut =
    timeline.earlier + timeline.later > 0 &&
    ` Steps ${timeline.earlier + 1} to ${timeline.earlier + timeline.moments.length} of this block's ${timeline.earlier + timeline.moments.length + timeline.later} are shown.`;
  return card(
    "Threads",
    `${launch.name}: ${shapeText(launch.grid)} ${volume(launch.grid) === 1 ? "block" : "blocks"} of ${shapeText(launch.threads)}`,
    gridView(launch, send),
    warps.length > 0 && [
      html(
        "div",
        { class: "warps" },
        lanesView(launch, now.lane, height, send),
        timelineView(launch, now, stops, height, send),
      ),
      html(
        "p",
        { class: "muted small" },
        "A row is a warp: its active lanes, and then its steps in time. Dashes are barriers.",
        leftOut,
      ),
    ],
  );
}
