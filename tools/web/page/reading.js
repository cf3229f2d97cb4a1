// The left of a lab: its lesson, hints, solution and pictures.
import { call } from "./api.js";
import { highlighted } from "./code.js";
import { button, emptyState, fill, html } from "./dom.js";
import { prose } from "./markdown.js";
import { tabs } from "./widgets.js";

/** @param {Hunk[]} hunks @param {string} extension */
function difference(hunks, extension) {
  /** @param {NumberedLine[]} lines @param {string} kind @param {string} sign */
  const rows = (lines, kind, sign) =>
    lines.map(({ number, text }) =>
      html(
        "tr",
        { class: kind },
        html("td", { class: "number muted" }, number),
        html("td", {}, sign),
        html("td", {}, highlighted(text, extension)[0]),
      ),
    );
  return [
    html(
      "p",
      { class: "muted padded" },
      "Lines with − are only in your saved file, and lines with + only in the solution.",
    ),
    html(
      "table",
      { class: "difference" },
      hunks.flatMap(({ shared, yours, answer }) =>
        shared
          ? rows(answer, "", "")
          : [...rows(yours, "yours", "−"), ...rows(answer, "answer", "+")],
      ),
    ),
  ];
}

export class Reading {
  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    this.hints = html("div", { class: "scroll padded" });
    this.solution = html("div", { class: "scroll" });
    this.pictures = html("div", { class: "scroll padded pictures" });
    this.wantsAnswer = false;
    const lesson = html("div", { class: "scroll padded" }, prose(lab.lesson, lab.id));
    const panels = {
      Lesson: lesson,
      Hints: this.hints,
      Solution: this.solution,
      Pictures: this.pictures,
    };
    this.tabs = tabs(panels, (label) => label === "Solution" && this.showSolution());
    this.element = this.tabs.element;
    this.showHints(lab.hints);
    this.showPictures(lab.pictures);
  }

  /** @param {Markdown[]} taken */
  showHints(taken) {
    const { id, hintCount } = this.lab;
    const takeOne = async () => this.showHints(await call("hint", { lab: id }));
    fill(
      this.hints,
      taken.length === 0 &&
        html(
          "p",
          { class: "muted" },
          hintCount === 0
            ? "There are no hints here."
            : "The hints go from a nudge to nearly the answer.",
        ),
      taken.map((hint, i) =>
        html(
          "section",
          { class: "hint" },
          html("h2", {}, `Hint ${i + 1} of ${hintCount}`),
          prose(hint, id),
        ),
      ),
      taken.length < hintCount &&
        button(`Show hint ${taken.length + 1}`, takeOne, { "data-key": "hint" }),
    );
  }

  async showSolution() {
    if (!this.lab.hasSolution)
      return fill(this.solution, emptyState("This copy of the course comes without solutions"));
    const { hunks } = await call("solution", { lab: this.lab.id, isSure: this.wantsAnswer });
    if (hunks) return fill(this.solution, difference(hunks, this.lab.extension));
    const insist = () => {
      this.wantsAnswer = true;
      return this.showSolution();
    };
    fill(
      this.solution,
      emptyState(
        "You have not passed this yet",
        html("p", {}, "A hint may be all that you need."),
        html(
          "div",
          { class: "actions" },
          button("Go to the hints", () => this.tabs.show("Hints"), { class: "primary" }),
          button("Show the answer anyway", insist),
        ),
      ),
    );
  }

  /** @param {Picture[]} pictures */
  showPictures(pictures) {
    const folder = `pictures/${this.lab.ladder.id}`;
    fill(
      this.pictures,
      pictures.length === 0 &&
        emptyState(
          "No pictures yet",
          html("p", {}, "Some labs draw what your code has computed, at each check."),
        ),
      pictures.map(({ name, made }) =>
        html(
          "figure",
          {},
          html("img", { src: `${folder}/${encodeURIComponent(name)}?${made}`, alt: name }),
          html("figcaption", { class: "muted" }, name),
        ),
      ),
    );
  }
}
