// The course as a map: tracks, their labs, and the steps of each.
import { html } from "./dom.js";
import { addressOf, counted } from "./format.js";

/** @param {Standing} standing */
export const stateOf = ({ passed, attempts }) =>
  passed ? "passed" : attempts > 0 ? "begun" : "new";

/** @param {Ladder} lab @param {number} index @param {string} current */
function labCard(lab, index, current) {
  const steps = lab.steps.map((step) => {
    const label = `${step.id}: ${step.title} (${stateOf(step)})`;
    return html("a", {
      href: addressOf("lab", step.id),
      class: `step ${stateOf(step)}`,
      title: label,
      "aria-label": label,
      tabindex: -1,
    });
  });
  const passed = lab.steps.filter((step) => step.passed).length;
  return html(
    "li",
    { class: `lab ${stateOf(lab)}`, "aria-current": current.split(":")[0] === lab.id && "step" },
    html(
      "a",
      { href: addressOf("lab", lab.id), class: "opening" },
      html(
        "span",
        { class: "badge", role: "img", "aria-label": stateOf(lab) },
        lab.passed ? "✓" : index + 1,
      ),
      html("strong", {}, lab.id),
      html("span", { class: "muted" }, lab.title),
    ),
    steps.length > 0 &&
      html(
        "div",
        { class: "steps" },
        steps,
        html("span", { class: "muted" }, `${passed} of ${counted(steps.length, "step")}`),
      ),
  );
}

/** @param {Course} course */
export function courseMap({ labs, current }) {
  const steps = labs.flatMap((lab) => lab.steps);
  /** @param {Standing[]} some */
  const passed = (some) => some.filter((each) => each.passed).length;
  const isPassed = [...labs, ...steps].some(({ id, passed }) => id === current && passed);
  const onward = (isPassed && labs.find((lab) => !lab.passed)?.id) || current;
  const tracks = [...new Set(labs.map((lab) => lab.track))].map((track) => {
    const own = labs.filter((lab) => lab.track === track);
    return html(
      "section",
      { class: "track" },
      html(
        "h2",
        {},
        track,
        html("progress", { max: own.length, value: passed(own) }),
        html("span", { class: "muted" }, `${passed(own)} of ${own.length} passed`),
      ),
      html(
        "ol",
        {},
        own.map((lab, index) => labCard(lab, index, onward)),
      ),
    );
  });
  const hasBegun = labs.some((lab) => lab.attempts > 0);
  return html(
    "div",
    { class: "scroll" },
    html(
      "div",
      { class: "course" },
      html(
        "div",
        { class: "welcome" },
        html(
          "div",
          { class: "grow" },
          html("h1", {}, "Your course"),
          html(
            "p",
            { class: "muted" },
            `You have passed ${passed(labs)} of ${counted(labs.length, "lab")} and ${passed(steps)} of ${counted(steps.length, "step")}. A lab makes it right; its steps make it fast.`,
          ),
        ),
        html(
          "a",
          { class: "button primary", href: addressOf("lab", onward) },
          `${hasBegun ? "Go on with" : "Start with"} ${onward}`,
        ),
      ),
      tracks,
    ),
  );
}
