// One warp's request, as the memory system sees it: 32-byte sectors, or the 32 banks.
import { html, svg } from "./dom.js";
import { counted, rough, runsText, withCommas } from "./format.js";

/**
 * The lanes that want each unit of memory, by its number.
 * @param {number[]} offsets
 * @param {number} unit
 */
function lanesByUnit(offsets, unit) {
  /** @type {Map<number, number[]>} */
  const lanes = new Map();
  offsets.forEach((offset, lane) => {
    const number = Math.floor(offset / unit);
    if (offset >= 0) lanes.set(number, [...(lanes.get(number) ?? []), lane]);
  });
  return [...lanes].sort(([a], [b]) => a - b);
}

/** @param {number[]} lanes */
const lanesText = (lanes) => `${lanes.length === 1 ? "lane" : "lanes"} ${runsText(lanes)}`;

/** @param {MemoryRequest} request */
function sectors({ offsets, bytes }) {
  const [across, width, pitch, rowHeight] = [8, 64, 70, 38];
  const units = lanesByUnit(offsets, 32);
  const boxes = units.map(([sector, lanes], i) =>
    svg(
      "g",
      {
        transform: `translate(${(i % across) * pitch + 1} ${Math.floor(i / across) * rowHeight + 1})`,
      },
      svg("title", {}, `Sector +${sector - units[0][0]}: ${lanesText(lanes)}`),
      svg("rect", { class: "wasted", width, height: 16, rx: 2 }),
      lanes.map((lane) =>
        svg("rect", {
          class: "wanted",
          x: (offsets[lane] % 32) * 2 + 0.5,
          y: 0.5,
          width: bytes * 2 - 1,
          height: 15,
          rx: 1,
        }),
      ),
      svg(
        "text",
        { x: width / 2, y: 26, class: "middle small" },
        lanesText(lanes).length < 13 ? lanesText(lanes) : counted(lanes.length, "lane"),
      ),
    ),
  );
  return [
    svg(
      "svg",
      {
        class: "chart",
        viewBox: `0 0 ${across * pitch} ${Math.ceil(units.length / across) * rowHeight}`,
        role: "img",
        "aria-label": counted(units.length, "sector"),
      },
      boxes,
    ),
    html(
      "p",
      { class: "muted small" },
      "Each box is a sector: 32 bytes that are moved whole. Blue is what the lanes asked for.",
    ),
  ];
}

/** @param {MemoryRequest} request */
function banks({ offsets, bytes, cost, ideal }) {
  const pitch = 17.5;
  const depths = Array(32).fill(0);
  const words = lanesByUnit(offsets, 4).flatMap(([first, lanes]) =>
    Array.from({ length: Math.max(bytes / 4, 1) }, (_, i) => ({
      bank: (first + i) % 32,
      depth: depths[(first + i) % 32]++,
      lanes,
    })),
  );
  const height = Math.min(16, 130 / Math.max(...depths));
  const floor = height * Math.max(...depths) + 1;
  return [
    svg(
      "svg",
      {
        class: "chart",
        viewBox: `0 0 ${32 * pitch} ${floor + 18}`,
        role: "img",
        "aria-label": `${Math.max(...depths)} words in the busiest bank`,
      },
      depths.map((_, bank) =>
        svg("text", { x: (bank + 0.5) * pitch, y: floor + 10, class: "middle small" }, bank),
      ),
      svg("path", { class: "axis", d: `M0 ${floor + 1}H${32 * pitch}` }),
      words.map(({ bank, depth, lanes }) =>
        svg(
          "rect",
          {
            class: cost > ideal && depth >= Math.ceil(ideal) ? "conflict" : "wanted",
            x: bank * pitch + 1,
            y: floor - (depth + 1) * height,
            width: pitch - 2,
            height: height - 1,
            rx: 1,
          },
          svg("title", {}, `Bank ${bank}: ${lanesText(lanes)}`),
        ),
      ),
    ),
    html(
      "p",
      { class: "muted small" },
      "Each box is a different word, above its bank. A bank serves one word in a pass.",
    ),
  ];
}

/** @param {MemoryRequest} request */
export function requestView(request) {
  const { space, use, array, who, count, cost, ideal } = request;
  const price =
    space === "global"
      ? counted(Number(rough(cost)), "sector")
      : counted(Number(rough(cost)), "pass", "passes");
  const subject =
    count === undefined
      ? ["A ", use, " of ", html("code", {}, array), ` by ${who} takes `]
      : [`Each ${space} ${use} takes `];
  return html(
    "div",
    { class: "request" },
    html(
      "p",
      {},
      subject,
      html("strong", { class: cost > ideal * 1.05 ? "costly" : "cheap" }, price),
      cost > ideal * 1.05 ? `, where ${rough(ideal)} would do.` : ", the fewest possible.",
      count !== undefined && cost > ideal && ` This is the worst of ${withCommas(count)}.`,
    ),
    space === "global" ? sectors(request) : banks(request),
  );
}
