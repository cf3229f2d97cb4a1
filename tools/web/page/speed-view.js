// What a right file costs: by line in the margin, on the ladder and the roofline, and as PTX.
import { ladderChart, rooflineChart } from "./charts.js";
import { Marks, makeEditor, modeOf, reveal } from "./code.js";
import { button, card, emptyState, fill, html } from "./dom.js";
import { counted, duration, rough } from "./format.js";
import { requestView } from "./requests.js";
import { tabs } from "./widgets.js";

/**
 * How many times the fewest sectors or passes its worst kind of request takes.
 * @param {LineCost} line
 */
const wasteOf = ({ requests }) => Math.max(0, ...requests.map(({ cost, ideal }) => cost / ideal));

/** @param {LineCost} line */
function margin(line) {
  const waste = wasteOf(line);
  return html(
    "span",
    { class: "cost" },
    html(
      "span",
      {
        class: line.share > 0 && "share",
        "--share": line.share,
        title: "Its share of what limits the time",
      },
      line.share > 0 && `${Math.round(Math.min(line.share, 1) * 100)}%`,
    ),
    html(
      "span",
      {
        class: waste > 1.05 ? "costly" : "cheap",
        title: "Sectors or bank passes, over the fewest possible",
      },
      waste > 0 && `${Number(waste.toFixed(1))}×`,
    ),
  );
}

/** @param {Speed} speed */
function summary({ isMeasured, seconds, gpu, workload, cause, peer, estimate }) {
  if (!isMeasured && !cause) return card("No estimate", "", html("p", {}, estimate.declined));
  const kernels = estimate.kernels
    .slice(0, 6)
    .map((kernel) =>
      html(
        "tr",
        {},
        html("td", {}, html("code", {}, kernel.name), kernel.count > 1 && ` × ${kernel.count}`),
        html("td", { class: "number" }, duration(kernel.seconds)),
        html("td", { class: "number" }, counted(kernel.registers, "register")),
        html(
          "td",
          { class: `number ${kernel.spill_bytes > 0 ? "costly" : ""}` },
          kernel.spill_bytes > 0 ? `${counted(kernel.spill_bytes, "byte")} spilled` : "no spills",
        ),
        html("td", { class: "number" }, `occupancy ${Math.round(kernel.occupancy * 100)}%`),
        html("td", {}, kernel.occupancy_limit && `limited by ${kernel.occupancy_limit}`),
      ),
    );
  return card(
    isMeasured ? "Measured" : "Estimate, not a measurement",
    `${gpu}, ${workload}`,
    html(
      "p",
      { class: "headline" },
      html("strong", {}, `${isMeasured ? "" : "≈ "}${duration(seconds)}`),
      !isMeasured && ` limited by ${cause?.name}`,
      isMeasured && peer && ` ${rough(peer.seconds / seconds)} times the speed of ${peer.name}`,
    ),
    cause &&
      html(
        "p",
        { class: "muted" },
        isMeasured &&
          `The estimate for an ${estimate.gpu} is limited by ${cause.name}, and gives the times below. `,
        cause.advice,
      ),
    html("table", { class: "facts small" }, kernels),
  );
}

export class SpeedView {
  /** @param {Lab} lab @param {() => void} check */
  constructor(lab, check) {
    this.lab = lab.id;
    this.check = check;
    /** @type {Speed | undefined} */
    this.speed = undefined;
    this.source = makeEditor("Source, with each line's cost", {
      mode: modeOf(lab.extension),
      readOnly: true,
      lineWrapping: true,
      gutters: ["costs", "CodeMirror-linenumbers"],
    });
    this.ptx = makeEditor("PTX", {
      readOnly: true,
      mode: "ptx",
      lineNumbers: false,
      gutters: ["origins"],
    });
    this.marks = [new Marks(this.source.editor), new Marks(this.ptx.editor)];
    this.source.editor.on("cursorActivity", (editor) =>
      this.chooseLine(editor.getCursor().line + 1, this.ptx.editor),
    );
    this.source.editor.on("gutterClick", (editor, line) => editor.setCursor({ line, ch: 0 }));
    this.ptx.editor.on("cursorActivity", (editor) =>
      this.chooseLine(this.speed?.ptx.lines[editor.getCursor().line] ?? 0, this.source.editor),
    );
    this.requests = html("section", {
      class: "scroll padded inspector",
      "aria-label": "Requests of the line",
      tabindex: 0,
    });
    this.cards = html("div", { class: "scroll cards ground" });
    this.line = 0;
    const legend =
      "In the margin: a line's share of what limits the time, and its requests over the fewest possible.";
    const right = tabs({ Time: this.cards, PTX: this.ptx.element }, () =>
      requestAnimationFrame(() => this.chooseLine(this.line, this.ptx.editor)),
    );
    this.panes = html(
      "div",
      { class: "split even" },
      html(
        "div",
        { class: "pane" },
        html("div", { class: "bar muted small" }, legend),
        this.source.element,
        this.requests,
      ),
      right.element,
    );
    this.element = html("div", { class: "views" });
    this.decline("It has not been checked yet.");
  }

  wait() {
    if (!this.speed) fill(this.element, emptyState("Checking and timing…"));
    this.element.setAttribute("aria-busy", "true");
  }

  /** @param {string} reason */
  decline(reason) {
    this.speed = undefined;
    this.element.removeAttribute("aria-busy");
    fill(
      this.element,
      emptyState(
        "There is no time to show",
        html("p", {}, reason),
        button("Check it now", this.check),
      ),
    );
  }

  /**
   * Marks a line of the source and its PTX.
   * @param {number} line
   * @param {Editor} other to scroll to it
   */
  chooseLine(line, other) {
    if (!this.speed) return;
    const [inSource, inPtx] = this.marks;
    const instructions = this.speed.ptx.lines.flatMap((origin, i) =>
      line > 0 && origin === line ? [i + 1] : [],
    );
    this.line = line;
    this.ptx.editor.operation(() => {
      inSource.clear();
      inPtx.clear();
      if (line > 0) inSource.add(line, "current");
      for (const each of instructions) inPtx.add(each, "current");
    });
    const target = other === this.source.editor ? line : instructions[0];
    if (target) reveal(other, target);
    const requests = this.speed.lines.find((each) => each.line === line)?.requests ?? [];
    fill(
      this.requests,
      html(
        "p",
        { class: "muted" },
        line > 0
          ? `Line ${line}: ${counted(instructions.length, "PTX instruction")}`
          : "Click a line",
        requests.length > 0
          ? `. Its requests are counted with ${this.speed.countedCase}.`
          : ". One with a figure in the margin shows its sectors or banks.",
      ),
      requests.map(requestView),
    );
  }

  /** @param {Speed} speed */
  show(speed) {
    this.speed = undefined;
    const { source, ptx } = this;
    source.editor.setValue(speed.text);
    ptx.editor.setValue(speed.ptx.text || "// There is no PTX for this file.");
    for (const line of speed.lines)
      source.editor.setGutterMarker(line.line - 1, "costs", margin(line));
    ptx.editor.operation(() =>
      speed.ptx.lines.forEach((origin, i, all) => {
        if (origin > 0 && origin !== all[i - 1])
          ptx.editor.setGutterMarker(i, "origins", html("span", { class: "origin" }, origin));
      }),
    );
    const [ladder, roofline] = [ladderChart(speed, this.lab), rooflineChart(speed, this.lab)];
    const yours = speed.isMeasured ? "● yours, measured" : "○ yours, estimated";
    fill(
      this.cards,
      summary(speed),
      ladder && card("Ladder", `${yours}   ◆ the course's, measured`, ladder),
      roofline && card("Roofline", `${yours}; small marks are earlier versions`, roofline),
    );
    this.element.removeAttribute("aria-busy");
    if (!this.panes.isConnected) fill(this.element, this.panes);
    this.speed = speed;
    const costliest = [...speed.lines].sort(
      (a, b) => b.share - a.share || wasteOf(b) - wasteOf(a),
    )[0];
    this.chooseLine(costliest?.line ?? 0, source.editor);
  }
}
