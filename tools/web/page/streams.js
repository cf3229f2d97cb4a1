// Copies and kernels by stream. Each stands as early as its order allows, so what may overlap does.
import { card, html, svg } from "./dom.js";
import { counted } from "./format.js";

/** @param {Work[]} works */
function layOut(works) {
  /** @type {Map<number, {work: Work, column: number, row: number}>} */
  const places = new Map();
  const streams = [...new Set(works.map((work) => work.stream))];
  for (const work of works) {
    const earlier = [
      ...work.after.map((id) => places.get(id)),
      ...[...places.values()].filter((place) => place.work.stream === work.stream),
    ];
    places.set(work.id, {
      work,
      column: Math.max(-1, ...earlier.map((place) => place?.column ?? -1)) + 1,
      row: streams.indexOf(work.stream),
    });
  }
  return { places, streams };
}

/**
 * @param {Recording} recording
 * @param {number} current the work in focus
 * @param {(command: string) => void} send
 */
export function streamsCard({ works, workCount, findings }, current, send) {
  if (works.length < 2) return null;
  const { places, streams } = layOut(works);
  const columns = Math.max(...[...places.values()].map((place) => place.column)) + 1;
  const [left, height] = [Math.max(...streams.map((stream) => stream.length)) * 5.6 + 10, 26];
  const pitch =
    columns > 16 ? Math.max(520 / columns, 14) : Math.max(Math.min(130, 520 / columns), 68);
  const raced = findings.flatMap((finding) =>
    finding.kind === "race" ? finding.stops.map((stop) => stop.work) : [],
  );
  const boxes = [...places.values()].map(({ work, column, row }) => {
    const name = work.route || work.name.replace(/^(kernel |cuda)/, "");
    const room = Math.floor((pitch - 16) / 5.6);
    const label = `${work.name}${work.bytes > 0 ? `, ${counted(work.bytes, "byte")}` : ""}`;
    const go = () => send(`goto ${work.moment + (work.isKernel ? 1 : 0)}`);
    return svg(
      "g",
      {
        class: `work ${work.isKernel ? "kernel" : "copy"} ${work.id === current ? "chosen" : ""} ${raced.includes(work.id) ? "raced" : ""}`,
        transform: `translate(${left + column * pitch} ${row * height + 2})`,
        role: "button",
        tabindex: 0,
        "aria-label": label,
        onclick: go,
        onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && go(),
      },
      svg("title", {}, label),
      svg("rect", { width: pitch - Math.min(10, pitch / 5), height: height - 5, rx: 3 }),
      pitch > 40 &&
        svg(
          "text",
          { x: 5, y: height / 2 - 2, class: "small strong" },
          name.length > room ? `${name.slice(0, room - 1)}…` : name,
        ),
    );
  });
  // An order between streams is drawn unless it follows from another.
  const arrows = [...places.values()].flatMap((to) =>
    to.work.after.flatMap((id) => {
      const from = places.get(id);
      const isImplied = to.work.after.some((other) => places.get(other)?.work.after.includes(id));
      if (!from || from.row === to.row || isImplied) return [];
      const start = `${left + (from.column + 1) * pitch - Math.min(10, pitch / 5)} ${(from.row + 0.5) * height}`;
      return [
        svg("path", {
          class: "order",
          d: `M${start}L${left + to.column * pitch} ${(to.row + 0.5) * height}`,
        }),
      ];
    }),
  );
  return card(
    "Streams",
    `in the order that CUDA promises, and not to scale${workCount > works.length ? `; the first ${works.length} of ${workCount}` : ""}`,
    html(
      "div",
      { class: "sideways" },
      svg(
        "svg",
        { class: "chart", width: left + columns * pitch, height: streams.length * height },
        streams.flatMap((stream, row) => [
          svg("text", { x: 0, y: (row + 0.5) * height, class: "small" }, stream),
          svg("path", { class: "grid", d: `M${left} ${(row + 0.5) * height}h${columns * pitch}` }),
        ]),
        arrows,
        boxes,
      ),
    ),
  );
}

/**
 * Scrolls the work in focus into view, sideways only.
 * @param {Element} pictures
 */
export function revealWork(pictures) {
  const [frame, work] = [".sideways", ".work.chosen"].map((part) => pictures.querySelector(part));
  if (!frame || !work) return;
  const [outer, inner] = [frame.getBoundingClientRect(), work.getBoundingClientRect()];
  frame.scrollLeft += Math.max(inner.right - outer.right, 0) + Math.min(inner.left - outer.left, 0);
}
