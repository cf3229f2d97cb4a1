// A check's report, under the editor and on its lines.
import { button, html } from "./dom.js";
import { addressOf, counted, duration } from "./format.js";

/**
 * The lines of the student's own file that a finding names.
 * @param {Finding} finding
 * @param {string} name
 */
function linesOf(finding, name) {
  const places = [
    finding.file === name && finding.line,
    finding.other_file === name && finding.other_line,
  ];
  return [...new Set(places)].flatMap((line) => (line ? [line] : []));
}

/**
 * @param {import("./code.js").Marks} marks
 * @param {CheckReport} report
 * @param {string} name of the file
 */
export function markFindings(marks, report, name) {
  marks.clear();
  for (const finding of [...report.findings, ...report.warnings]) {
    const tone = report.findings.includes(finding) ? "wrong" : "doubtful";
    linesOf(finding, name).forEach((line, i) => {
      marks.add(
        line,
        tone,
        html(
          "div",
          { class: `remark ${tone}` },
          html("strong", {}, finding.kind),
          i === 0 ? finding.message : "Its other place is here.",
        ),
      );
    });
  }
}

/**
 * @param {Finding} finding
 * @param {string} tone
 * @param {string} name
 * @param {(line: number) => void} goTo
 */
function findingCard(finding, tone, name, goTo) {
  const isElsewhere = finding.line && finding.file !== name;
  return html(
    "div",
    { class: `finding ${tone}` },
    html(
      "div",
      { class: "actions" },
      html("strong", {}, finding.kind),
      html("span", { class: "muted" }, finding.case),
      linesOf(finding, name).map((line) =>
        button(`line ${line}`, () => goTo(line), { class: "link" }),
      ),
      isElsewhere && html("span", { class: "muted" }, `${finding.file}:${finding.line}`),
    ),
    html("p", {}, finding.message),
    finding.picture && html("pre", {}, finding.picture),
    finding.advice && html("p", { class: "muted" }, finding.advice),
  );
}

/** @param {Goal} goal */
function goalRow({ met, name, says, detail, advice }) {
  const [state, sign] = met === null ? ["open", "○"] : met ? ["met", "✓"] : ["missed", "!"];
  return html(
    "li",
    { class: state },
    html("span", { role: "img", "aria-label": state }, sign),
    html(
      "div",
      {},
      html("strong", {}, name),
      ` ${says} `,
      html("span", { class: "muted" }, `(${detail})`),
      met === false && html("p", { class: "muted" }, advice),
    ),
  );
}

/** @param {Speed} speed */
export function speedSentence({ isMeasured, seconds, gpu, cause, estimate }) {
  if (isMeasured) return `Measured: ${duration(seconds)} on the ${gpu}.`;
  if (!cause) return `No estimate of its time. ${estimate.declined}`;
  return `Estimate, not a measurement: about ${duration(seconds)} on an ${gpu}, limited by ${cause.name}.`;
}

/**
 * @param {CheckReport} report
 * @param {string} lab
 * @param {string} name of the file
 * @param {HTMLElement} speed to stand among it
 * @param {(line: number) => void} goTo
 */
export function reportView(report, lab, name, speed, goTo) {
  const { verdict, findings, nextStep, nextLab } = report;
  const summary =
    verdict === "pass"
      ? `${counted(report.passed_cases.length, "case")} on ${report.where}`
      : findings.length === 0
        ? report.reason
        : `on ${report.where}`;
  /** @param {Standing} next @param {string} words @param {boolean} isFirst */
  const onward = (next, words, isFirst) =>
    html(
      "a",
      {
        class: `button ${isFirst ? "primary" : ""}`,
        href: addressOf("lab", next.id),
        title: next.title,
      },
      words,
    );
  return [
    html(
      "div",
      { class: "actions" },
      html("span", { class: `verdict ${verdict}` }, verdict.toUpperCase()),
      html(
        "span",
        { class: "grow" },
        summary,
        html("span", { class: "muted" }, ` · seed ${report.seed}`),
      ),
      report.canBeDebugged &&
        html(
          "a",
          { class: "button primary", href: addressOf("debug", lab) },
          "See what the threads did",
        ),
      verdict === "pass" &&
        nextStep &&
        onward(nextStep, `Faster: ${nextStep.id.split(":")[1]}`, lab.includes(":")),
      verdict === "pass" &&
        nextLab &&
        onward(nextLab, `Next lab: ${nextLab.id}`, !lab.includes(":") || !nextStep),
    ),
    ...findings.map((finding) => findingCard(finding, "wrong", name, goTo)),
    verdict === "pass" &&
      html("ul", { class: "goals" }, report.goals.filter((goal) => goal.isShown).map(goalRow)),
    speed,
    ...Object.entries(report.results).map(([figure, value]) =>
      html("p", {}, html("code", {}, figure), ` = ${Number(value.toPrecision(7))}`),
    ),
    ...report.parts.map((part) =>
      html(
        "p",
        { class: "muted" },
        html("code", {}, `lab::${part.lab.replaceAll("-", "_")}`),
        part.yours ? ` is your ${part.file}` : ` is the course's ${part.answers}`,
      ),
    ),
    ...report.warnings.map((warning) => findingCard(warning, "doubtful", name, goTo)),
    verdict === "pass" &&
      report.not_tried.length > 0 &&
      html(
        "details",
        { class: "muted" },
        html("summary", {}, `${counted(report.not_tried.length, "case")} not tried`),
        report.not_tried.map((text) => html("p", {}, text)),
      ),
    report.output &&
      html(
        "details",
        { open: true },
        html("summary", {}, "Your code printed"),
        html("pre", {}, report.output),
      ),
  ];
}
