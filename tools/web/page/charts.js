// The student's versions on the ladder and under the roofline. A hollow mark is an estimate.
import { html, svg } from "./dom.js";
import { addressOf, duration, rough } from "./format.js";

/** @param {number} least @param {number} most @param {number} from @param {number} to */
const logScale = (least, most, from, to) => (/** @type {number} */ value) =>
  from + ((to - from) * Math.log(value / least)) / Math.log(most / least);

/**
 * Round numbers, as many as fit.
 * @param {number} least
 * @param {number} most
 */
function ticks(least, most) {
  const decades = Math.log10(most / least);
  const multiples =
    decades > 2.5
      ? [1]
      : decades > 0.9
        ? [1, 2, 5]
        : decades > 0.4
          ? [1, 1.5, 2, 3, 4, 5, 7]
          : [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9];
  const powers = Array.from(
    { length: Math.ceil(decades) + 1 },
    (_, i) => 10 ** (Math.floor(Math.log10(least)) + i),
  );
  return powers
    .flatMap((power) => multiples.map((multiple) => multiple * power))
    .filter((value) => value >= least && value <= most);
}

/**
 * Earlier versions are small, and joined to the latest.
 * @param {{x: number, y: number, label: string}[]} points
 * @param {boolean} isMeasured
 */
const trail = (points, isMeasured) => [
  svg("polyline", { class: "trail", points: points.map(({ x, y }) => `${x},${y}`).join(" ") }),
  ...points.map(({ x, y, label }, i) =>
    svg(
      "circle",
      {
        class: `yours ${isMeasured ? "measured" : ""} ${i + 1 < points.length ? "earlier" : ""}`,
        cx: x,
        cy: y,
        r: i + 1 < points.length ? 3 : 5.5,
      },
      svg("title", {}, label),
    ),
  ),
];

/** @param {Speed} speed @param {string} current */
export function ladderChart({ ladder, peer, isMeasured }, current) {
  const [left, right, width, height, top] = [125, 470, 560, 24, 20];
  const times = [
    peer?.seconds,
    ...ladder.flatMap((rung) => [
      rung.course,
      ...(rung.hasOwnShape ? [] : rung.versions.map(({ seconds }) => seconds)),
    ]),
  ].flatMap((time) => (time ? [time] : []));
  if (times.length === 0) return null;
  const [fastest, slowest] = [Math.min(...times) / 1.15, Math.max(...times) * 1.15];
  const x = logScale(slowest, fastest, left, right);
  const floor = top + ladder.length * height;
  const rows = ladder.map(({ id, name, course, hasOwnShape, versions }, i) => {
    const y = floor - (i + 0.5) * height;
    const latest = versions[versions.length - 1];
    return svg(
      "g",
      {},
      id === current &&
        svg("rect", { class: "band", x: 0, y: y - height / 2, width, height, rx: 4 }),
      svg(
        "a",
        { href: addressOf("lab", id) },
        svg("text", { x: 6, y, class: id === current && "strong" }, name),
      ),
      course &&
        svg(
          "path",
          { class: "course", d: `M${x(course)} ${y - 6}l6 6-6 6-6-6z` },
          svg("title", {}, `The course's ${name}: ${duration(course)}, measured`),
        ),
      !hasOwnShape &&
        trail(
          versions.map(({ seconds }, n) => ({
            x: x(seconds),
            y,
            label: `Your version ${n + 1}: ${duration(seconds)}`,
          })),
          isMeasured,
        ),
      latest &&
        svg(
          "text",
          { x: width - 6, y, class: "end small strong" },
          `${duration(latest.seconds)}${hasOwnShape ? " *" : ""}`,
        ),
    );
  });
  return [
    svg(
      "svg",
      {
        class: "chart",
        viewBox: `0 0 ${width} ${floor + 22}`,
        role: "group",
        "aria-label": "Times on the ladder",
      },
      ticks(fastest, slowest).flatMap((time) => [
        svg("path", { class: "grid", d: `M${x(time)} ${top}V${floor}` }),
        svg("text", { x: x(time), y: floor + 12, class: "middle small" }, duration(time)),
      ]),
      svg("text", { x: width - 6, y: 8, class: "end small" }, "yours"),
      svg("text", { x: 6, y: floor + 12, class: "small" }, "faster →"),
      rows,
      peer && [
        svg("path", { class: "peer", d: `M${x(peer.seconds)} ${top - 4}V${floor}` }),
        svg(
          "text",
          { x: Math.min(x(peer.seconds), 400), y: 8, class: "middle small" },
          `${peer.name}, ${duration(peer.seconds)}`,
        ),
      ],
    ),
    ladder.some((rung) => rung.hasOwnShape && rung.versions.length > 0) &&
      html(
        "p",
        { class: "muted small" },
        "* This step is about another shape, so its time has no place on this axis.",
      ),
  ];
}

/** @param {Speed} speed @param {string} current */
export function rooflineChart({ ladder, roofs, isMeasured }, current) {
  const own = ladder.find(({ id }) => id === current)?.versions ?? [];
  const latest = own[own.length - 1];
  if (!roofs || !latest || latest.bytes === 0) return null;
  if (latest.flops === 0) {
    const rate = latest.bytes / latest.seconds;
    return [
      html(
        "p",
        {},
        `It does no floating-point work, so only DRAM's roof applies: ${rough(rate / 1e9)} of ${rough(roofs.bytes / 1e9)} GB/s.`,
      ),
      html("progress", { max: roofs.bytes, value: rate }),
    ];
  }
  const counts = (/** @type {Version} */ version) => version.flops > 0 && version.bytes > 0;
  const others = ladder.flatMap(({ id, name, versions }) =>
    id === current
      ? []
      : versions
          .filter(counts)
          .slice(-1)
          .map((version) => ({ ...version, name })),
  );
  const all = [...own.filter(counts), ...others];
  const ridge = roofs.flops / roofs.bytes;
  const [least, most] = [
    Math.min(ridge / 30, ...all.map(({ flops, bytes }) => flops / bytes / 3)),
    Math.max(ridge * 10, ...all.map(({ flops, bytes }) => (flops / bytes) * 3)),
  ];
  const [lowest, highest] = [
    Math.min(least * roofs.bytes, ...all.map(({ flops, seconds }) => flops / seconds / 2)),
    Math.max(roofs.flops, ...all.map(({ flops, seconds }) => flops / seconds)) * 2.5,
  ];
  const [x, y] = [logScale(least, most, 50, 550), logScale(lowest, highest, 175, 12)];
  /** @param {Version} version @param {string} name */
  const point = ({ flops, bytes, seconds }, name) => ({
    x: x(flops / bytes),
    y: y(flops / seconds),
    label: `${name}: ${rough(flops / seconds / 1e12)} TFLOP/s at ${rough(flops / bytes)} flops a byte`,
  });
  const slope =
    (Math.atan2(y(roofs.flops) - y(least * roofs.bytes), x(ridge) - x(least)) * 180) / Math.PI;
  const middle = Math.sqrt(least * ridge);
  return svg(
    "svg",
    {
      class: "chart",
      viewBox: "0 0 560 210",
      role: "img",
      "aria-label": point(latest, "Roofline. Yours").label,
    },
    ticks(least, most).flatMap((value) => [
      svg("path", { class: "grid", d: `M${x(value)} 12V175` }),
      svg("text", { x: x(value), y: 185, class: "middle small" }, rough(value)),
    ]),
    ticks(lowest, highest).flatMap((value) => [
      svg("path", { class: "grid", d: `M50 ${y(value)}H550` }),
      svg("text", { x: 44, y: y(value), class: "end small" }, rough(value / 1e12)),
    ]),
    svg("text", { x: 300, y: 202, class: "middle small" }, "flops for each byte of DRAM"),
    svg("text", { class: "middle small", transform: "translate(8 95) rotate(-90)" }, "TFLOP/s"),
    svg("path", {
      class: "roof",
      d: `M${x(least)} ${y(least * roofs.bytes)}L${x(ridge)} ${y(roofs.flops)}H550`,
    }),
    svg(
      "text",
      {
        class: "middle small",
        transform: `translate(${x(middle)} ${y(middle * roofs.bytes) - 10}) rotate(${slope})`,
      },
      `DRAM's ${rough(roofs.bytes / 1e9)} GB/s`,
    ),
    svg(
      "text",
      { x: 548, y: y(roofs.flops) - 9, class: "end small" },
      `${roofs.unit} ${rough(roofs.flops / 1e12)} TFLOP/s`,
    ),
    others.map((version) =>
      svg("g", { class: "other" }, trail([point(version, `Your ${version.name}`)], isMeasured)),
    ),
    trail(
      own.filter(counts).map((version, i) => point(version, `Your version ${i + 1}`)),
      isMeasured,
    ),
  );
}
