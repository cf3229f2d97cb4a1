// One lab: the file, its latest check, and the three views of them.
import { call, isSuperseded, messageOf } from "./api.js";
import { Marks, reveal } from "./code.js";
import { DebugView } from "./debug-view.js";
import { button, emptyState, fill, html } from "./dom.js";
import { addressOf } from "./format.js";
import { OwnFile } from "./own-file.js";
import { Reading } from "./reading.js";
import { markFindings, reportView, speedSentence } from "./results.js";
import { SpeedView } from "./speed-view.js";
import { banner } from "./widgets.js";

export class Workbench {
  /**
   * @param {Lab} lab
   * @param {SavedFile | string} file or why there is none
   * @param {() => void} onchecked
   */
  constructor(lab, file, onchecked) {
    this.lab = lab;
    this.onchecked = onchecked;
    /** @type {CheckReport | null} */
    this.report = null;
    this.checks = 0;
    this.reading = new Reading(lab);
    this.results = html("section", {
      class: "results scroll",
      "aria-label": "Result",
      "aria-live": "polite",
      tabindex: 0,
    });
    this.own = typeof file === "string" ? null : new OwnFile(lab.id, file, () => this.check());
    this.marks = this.own && new Marks(this.own.editor);
    this.debugView = new DebugView(lab.id);
    this.speedView = new SpeedView(lab, () => this.saveAndCheck());
    const right =
      typeof file === "string"
        ? emptyState("There is no file to edit", html("p", {}, file))
        : this.editorPane(file);
    /** @type {Record<string, HTMLElement>} */
    this.views = {
      lab: html("div", { class: "split" }, this.reading.element, right),
      debug: this.debugView.element,
      speed: this.speedView.element,
    };
    this.element = html("div", { class: "views" }, Object.values(this.views));
    this.ready = this.begin();
  }

  /** @param {SavedFile} file */
  editorPane(file) {
    if (file.origin) banner("file", "note", `This step starts from a copy of ${file.origin}.`);
    const startAgain = () =>
      confirm(`Start ${this.lab.id} again? Your version is kept in backups/.`) &&
      this.own?.takeFromDisk("reset");
    return html(
      "div",
      { class: "pane" },
      html(
        "div",
        { class: "bar" },
        html("code", { title: file.path }, file.name),
        this.own?.state,
        button("Start again", startAgain, { class: "quiet" }),
        button(["Save and check ", html("kbd", {}, "Ctrl S")], () => this.saveAndCheck(), {
          class: "primary",
        }),
      ),
      this.own?.element,
      this.results,
    );
  }

  async begin() {
    fill(
      this.results,
      html(
        "p",
        { class: "muted" },
        "Each save is checked, whether it is made here or in another editor.",
      ),
    );
    if (!this.own) return;
    await this.own.recoverDrafts();
    const known = await call("check", { lab: this.lab.id, onlyIfKnown: true });
    if (known && this.checks === 0) this.showReport(known);
  }

  async saveAndCheck() {
    if (await this.own?.save()) await this.check();
  }

  async check() {
    const number = ++this.checks;
    this.results.setAttribute("aria-busy", "true");
    this.speedView.wait();
    try {
      const report = await call("check", { lab: this.lab.id });
      if (report && number === this.checks) this.showReport(report);
    } catch (error) {
      if (number !== this.checks) return;
      const message = isSuperseded(error) ? "Another tab is checking this file." : messageOf(error);
      fill(this.results, html("div", { class: "finding doubtful" }, message));
      this.speedView.decline(message);
    } finally {
      if (number === this.checks) this.results.removeAttribute("aria-busy");
    }
  }

  /** @param {CheckReport} report */
  showReport(report) {
    const { own, marks, lab } = this;
    if (!own || !marks) return;
    this.report = report;
    /** @param {number} line */
    const goTo = (line) => {
      own.editor.setCursor({ line: line - 1, ch: 0 });
      reveal(own.editor, line);
      own.editor.focus();
    };
    const speed = html("p", { class: "timing" });
    fill(this.results, reportView(report, lab.id, own.file.name, speed, goTo));
    markFindings(marks, report, own.file.name);
    const first = report.findings[0];
    // Somebody who has typed on since the save is left where they are.
    if (first?.line && first.file === own.file.name && !own.isEdited)
      requestAnimationFrame(() => reveal(own.editor, first.line ?? 1));
    this.reading.showPictures(report.pictures);
    if (!this.reading.solution.hidden) this.reading.showSolution();
    const standing = [lab.ladder, ...lab.ladder.steps, ...lab.ladder.ways].find(
      (each) => each.id === lab.id,
    );
    if (standing)
      Object.assign(standing, {
        passed: standing.passed || report.verdict === "pass",
        attempts: standing.attempts + 1,
      });
    this.onchecked();
    if (!this.views.debug.hidden) this.debugView.follow(own.file.version, report);
    if (report.isRight) this.showSpeed(report, speed);
    else
      this.speedView.decline(
        "Only a file that gives right answers is timed, since wrong code is often very fast.",
      );
  }

  /**
   * The verdict does not wait for this.
   * @param {CheckReport} report
   * @param {HTMLElement} line
   */
  async showSpeed(report, line) {
    this.speedView.wait();
    try {
      const speed = await call("speed", { lab: this.lab.id });
      if (report !== this.report) return;
      fill(
        line,
        speedSentence(speed),
        " ",
        html("a", { href: addressOf("speed", this.lab.id) }, "See why"),
      );
      this.speedView.show(speed);
    } catch (error) {
      if (report === this.report) this.speedView.decline(messageOf(error));
    }
  }

  /** @param {string} name */
  async show(name) {
    for (const [each, view] of Object.entries(this.views)) view.hidden = each !== name;
    await this.ready;
    const { own } = this;
    if (name === "lab" || !own) return;
    // Both show what is on the disk.
    if (own.isEdited) await this.saveAndCheck();
    else if (name === "speed" && this.checks === 0 && !this.report) await this.check();
    if (name === "debug") await this.debugView.follow(own.file.version, this.report);
  }
}
