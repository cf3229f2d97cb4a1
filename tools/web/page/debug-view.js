// The debugger: the source on the left, and pictures of one moment on the right.
import { call, isSuperseded, messageOf } from "./api.js";
import { arraysCard } from "./arrays.js";
import { Marks, makeEditor, modeOf, reveal } from "./code.js";
import { button, emptyState, fill, html } from "./dom.js";
import { withCommas } from "./format.js";
import { Inspector } from "./inspector.js";
import { redraw } from "./redraw.js";
import { revealWork, streamsCard } from "./streams.js";
import { threadsCard } from "./threads.js";

export const debuggerKeys = [
  {
    key: "r",
    command: "reverse-continue",
    label: "Reverse",
    help: "back to a breakpoint or finding",
  },
  { key: "b", command: "back", label: "Back", help: "the warp's last line" },
  { key: "n", command: "next", label: "Next", help: "the warp's next line" },
  { key: "s", command: "step", label: "Into", help: "into a function" },
  { key: "o", command: "finish", label: "Out", help: "out of this function" },
  { key: "c", command: "continue", label: "Continue", help: "on to a breakpoint or finding" },
];

export class DebugView {
  /** @param {string} lab */
  constructor(lab) {
    this.lab = lab;
    /** @type {Recording | undefined} */
    this.recording = undefined;
    /** @type {Moment | undefined} */
    this.now = undefined;
    /**
     * What the student has asked to see.
     * @type {{line?: SourceLine, element?: import("./arrays.js").Chosen, anchors: Record<string,
     *   number>}}
     */
    this.wanted = { anchors: {} };
    this.followed = "";
    this.file = "";
    /**
     * Commands take turns.
     * @type {Promise<unknown>}
     */
    this.turn = Promise.resolve();

    this.source = makeEditor("Source. F9 sets a breakpoint, and Enter shows a line's requests.", {
      readOnly: true,
      lineWrapping: true,
      gutters: ["breakpoints", "CodeMirror-linenumbers"],
      extraKeys: {
        F9: (editor) => this.toggleBreakpoint(editor.getCursor().line + 1),
        Enter: () => void this.inspectLine(),
      },
    });
    this.source.editor.on("gutterClick", (_, line) => this.toggleBreakpoint(line + 1));
    this.source.element.addEventListener(
      "click",
      ({ target }) =>
        target instanceof Element &&
        !target.closest(".CodeMirror-gutter-wrapper, .CodeMirror-gutters") &&
        this.inspectLine(),
    );
    this.marks = new Marks(this.source.editor);
    this.inspector = new Inspector((command) => this.send(command));
    this.cases = html("select", {
      "aria-label": "Case",
      onchange: () => this.record({ case: this.cases.value, seed: this.recording?.seed }),
    });
    this.slider = html("input", {
      type: "range",
      "aria-label": "Step",
      class: "grow",
      oninput: () => this.slide(),
    });
    this.isSliding = false;
    this.counter = html("span", { class: "muted small counter" });
    this.status = html("div", { class: "status", role: "status" });
    this.pictures = html("div", { class: "scroll cards" });
    this.element = html("div", { class: "views" });

    const controls = debuggerKeys.map(({ key, command, label, help }) =>
      button(label, () => this.send(command), { title: `${help} (${key})`, "aria-label": command }),
    );
    this.panes = html(
      "div",
      { class: "split even" },
      html(
        "div",
        { class: "pane" },
        html(
          "div",
          { class: "bar" },
          html("div", { class: "switch" }, controls),
          html("span", { class: "grow" }),
          this.cases,
        ),
        this.status,
        this.source.element,
        this.inspector.element,
      ),
      html(
        "div",
        { class: "pane ground" },
        html(
          "div",
          { class: "bar" },
          html("span", { class: "muted small" }, "Time"),
          this.slider,
          this.counter,
        ),
        this.pictures,
      ),
    );
  }

  /**
   * Records anew if the file or its check has changed.
   * @param {string} version
   * @param {CheckReport | null} report
   */
  async follow(version, report) {
    const checked = report?.version === version ? report : null;
    const key = `${version} ${checked?.seed}`;
    if (key === this.followed) return;
    this.followed = key;
    await this.record({
      seed: checked?.seed,
      case: checked?.canBeDebugged ? checked.findings[0].case : "",
    });
  }

  /** @param {{seed?: number, case: string}} choice */
  async record(choice) {
    fill(this.element, emptyState("Recording on the simulator…"));
    const breakpoints = this.now?.breakpoints.filter(({ number }) => number > 0) ?? [];
    try {
      const recording = await call("record", { lab: this.lab, ...choice });
      Object.assign(this, { recording, file: "", wanted: { anchors: {} } });
      this.slider.max = String(recording.end);
      fill(
        this.cases,
        recording.cases.map((name) => html("option", { selected: name === recording.case }, name)),
      );
      for (const { file, number } of breakpoints) await this.send(this.breakCommand(file, number));
      fill(this.element, this.panes);
      this.source.editor.refresh();
      await this.send(recording.findings.length > 0 ? "finding" : "next 2");
    } catch (error) {
      if (isSuperseded(error)) return;
      this.followed = "";
      fill(
        this.element,
        emptyState("There is nothing to step through", html("pre", {}, messageOf(error))),
      );
    }
  }

  /**
   * @param {string} command as the terminal takes it; empty only to draw again
   * @returns {Promise<Moment | undefined>}
   */
  send(command) {
    const done = this.turn.then(async () => {
      if (!this.recording) return undefined;
      if (command && !/^(break|delete)/.test(command)) this.wanted.line = undefined;
      const now = await call("debug", {
        session: this.recording.session,
        command,
        rows: this.inspector.rows,
        ...this.wanted,
      });
      this.show(this.recording, now);
      return now;
    });
    this.turn = done.catch(() => {});
    return done;
  }

  /** A drag makes more events than are worth answering. */
  async slide() {
    if (this.isSliding) return;
    this.isSliding = true;
    try {
      while (Number(this.slider.value) !== this.now?.moment)
        await this.send(`goto ${this.slider.value}`);
    } finally {
      this.isSliding = false;
    }
  }

  /**
   * Whether the key was the debugger's.
   * @param {KeyboardEvent} event
   */
  takeKey({ key, target, ctrlKey, metaKey, altKey }) {
    const isTyped =
      target instanceof Element && target.matches("input:not([type=range]), select, dialog *");
    const bound = debuggerKeys.find((each) => each.key === key);
    if (!bound || isTyped || ctrlKey || metaKey || altKey) return false;
    this.send(bound.command);
    return true;
  }

  /** @param {string} file @param {number} number */
  breakCommand(file, number) {
    return file === this.recording?.mainFile
      ? `break ${number}`
      : `break ${file.split("/").pop()}:${number}`;
  }

  /** @param {number} number */
  toggleBreakpoint(number) {
    const set = this.now?.breakpoints.find(
      (each) => each.file === this.file && each.number === number,
    );
    this.send(set ? `delete ${set.id}` : this.breakCommand(this.file, number));
  }

  async inspectLine() {
    this.wanted.line = { file: this.file, number: this.source.editor.getCursor().line + 1 };
    if ((await this.send(""))?.inspected?.requests.length)
      this.inspector.tabs.show("Sectors and banks");
  }

  /**
   * @param {import("./arrays.js").Chosen} element
   * @param {boolean} visits its last store
   */
  async choose(element, visits) {
    const array = this.now?.arrays.find(({ id }) => id === element.array);
    if (array) this.wanted.anchors[array.name] = element.index;
    this.wanted.element = element;
    this.inspector.tabs.show("Who touched it");
    const store = (await this.send(""))?.element?.touches
      .filter((touch) => touch.writes && touch.canBeVisited)
      .pop();
    if (visits && store) await this.send(`goto ${store.moment} ${store.lane}`);
  }

  /** @param {Recording} recording @param {Moment} now @param {boolean} hasMoved */
  showSource({ sources, mainFile, findings }, now, hasMoved) {
    const { editor } = this.source;
    const file = now.line && now.line.file in sources ? now.line.file : mainFile;
    if (file !== this.file) {
      editor.setOption("mode", modeOf(file));
      editor.setValue(sources[file] ?? "");
    }
    this.file = file;
    editor.operation(() => {
      this.marks.clear();
      editor.clearGutter("breakpoints");
      for (const each of now.breakpoints)
        if (each.file === file)
          editor.setGutterMarker(
            each.number - 1,
            "breakpoints",
            html("span", { class: "breakpoint", title: "breakpoint" }),
          );
      for (const { line } of findings.flatMap(({ stops }) => stops))
        if (line?.file === file) this.marks.add(line.number, "blamed");
      if (now.line?.file === file) this.marks.add(now.line.number, now.stop ? "wrong" : "current");
    });
    if (hasMoved && now.line?.file === file) reveal(editor, now.line.number);
  }

  /** @param {RecordedFinding} finding @param {number} current */
  findingCard({ kind, message, advice, isWarning, stops }, current) {
    const order =
      stops.length < 2
        ? [""]
        : kind === "race"
          ? ["First access: ", "Second access: "]
          : ["First: ", "Second: "];
    return html(
      "section",
      { class: `finding ${isWarning ? "doubtful" : "wrong"}`, "aria-label": kind },
      html("p", {}, html("strong", {}, kind), " ", message),
      advice && html("p", { class: "muted" }, advice),
      html(
        "div",
        { class: "actions" },
        stops.map(({ number, who, line }, i) =>
          button(
            `${order[i]}${who}${line ? `, line ${line.number}` : ""}`,
            () => this.send(`finding ${number}`),
            { "aria-pressed": String(number === current) },
          ),
        ),
      ),
    );
  }

  /** @param {Recording} recording @param {Moment} now */
  show(recording, now) {
    const hasMoved =
      now.moment !== this.now?.moment || now.frame !== this.now.frame || this.file === "";
    this.now = now;
    if (!this.isSliding) this.slider.value = String(now.moment);
    this.counter.textContent = `step ${withCommas(now.moment)} of ${withCommas(recording.end)}`;
    fill(
      this.status,
      now.focus,
      now.refusal && html("span", { class: "costly" }, ` ${now.refusal}`),
    );
    this.showSource(recording, now, hasMoved);
    this.inspector.show(now);
    /** @param {string} command */
    const send = (command) => this.send(command);
    /** @type {import("./arrays.js").Actions} */
    const actions = {
      choose: (element, visits) => this.choose(element, visits),
      scroll: ({ name }, index) => {
        this.wanted.anchors[name] = index;
        this.send("");
      },
    };
    redraw(
      this.pictures,
      recording.cut && html("div", { class: "finding doubtful" }, recording.cut),
      recording.findings.map((finding) => this.findingCard(finding, now.stop)),
      streamsCard(recording, now.work, send),
      threadsCard(
        now,
        recording.findings.flatMap(({ stops }) => stops),
        send,
      ),
      arraysCard(now.arrays, this.wanted.element, actions),
      recording.output &&
        html(
          "details",
          { class: "card" },
          html("summary", {}, "Your code printed"),
          html("pre", {}, recording.output),
        ),
    );
    if (hasMoved) revealWork(this.pictures);
  }
}
