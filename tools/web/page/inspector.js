// Under the debugger's source: variables, a line's requests, an element's history, and commands.
import { historyView } from "./arrays.js";
import { button, html } from "./dom.js";
import { redraw } from "./redraw.js";
import { requestView } from "./requests.js";
import { tabs } from "./widgets.js";

/** @param {string} label @param {string} placeholder @param {(text: string) => void} enter */
function entry(label, placeholder, enter) {
  const input = html("input", {
    "aria-label": label,
    placeholder,
    spellcheck: "false",
    autocomplete: "off",
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || input.value.trim() === "") return;
    enter(input.value.trim());
    input.value = "";
  });
  return input;
}

export class Inspector {
  /** @param {(command: string) => Promise<Moment | undefined>} send */
  constructor(send) {
    this.send = send;
    /**
     * The expressions that are shown for every lane.
     * @type {string[]}
     */
    this.rows = [];
    this.variables = html("div");
    this.requests = html("div", { class: "scroll padded" });
    this.history = html("div", { class: "scroll padded" });
    this.transcript = html(
      "pre",
      { "aria-live": "polite" },
      "The commands are those of `warpcamp debug`. `help` lists them.\n",
    );
    const command = entry("Command", "print x[i], who y[3], break 12 if i == 99…", async (text) => {
      const answer = await send(text);
      this.transcript.append(
        html("strong", {}, `› ${text}\n`),
        answer?.said ?? `${answer?.refusal}\n`,
      );
      command.scrollIntoView({ block: "nearest" });
    });
    const expression = entry(
      "Show for all lanes",
      "An expression to show for all 32 lanes, such as x[i]",
      (text) => this.toggleRow(text),
    );
    this.tabs = tabs({
      Variables: html("div", { class: "scroll padded" }, this.variables, expression),
      "Sectors and banks": this.requests,
      "Who touched it": this.history,
      Commands: html("div", { class: "scroll padded" }, this.transcript, command),
    });
    this.element = this.tabs.element;
    this.element.classList.add("inspector");
  }

  /** @param {string} expression */
  toggleRow(expression) {
    this.rows = this.rows.includes(expression)
      ? this.rows.filter((each) => each !== expression)
      : [...this.rows, expression];
    this.send("");
  }

  /** @param {Moment} now */
  variablesView({ frames, frame, variables, rows, lane }) {
    const callers = frames.map((name, i) =>
      button(name, () => this.send(`frame ${i}`), {
        class: "link",
        "aria-current": i === frame && "true",
      }),
    );
    const laneRows = rows.map(({ expression, cells, trouble }) =>
      html(
        "div",
        { class: "lane-row" },
        html(
          "div",
          { class: "actions" },
          html("code", {}, html("strong", {}, expression)),
          html("span", { class: "muted small grow" }, trouble || "lanes 0 to 31"),
          button("×", () => this.toggleRow(expression), {
            class: "quiet",
            "aria-label": `Stop showing ${expression}`,
          }),
        ),
        html(
          "div",
          {
            class: "lane-values",
            "--columns": Math.max(...cells.map((cell) => cell.length)) <= 4 ? 16 : 8,
          },
          cells.map((cell, i) =>
            html(
              "span",
              {
                class: i === lane ? "chosen" : cell === "." && "muted",
                title: `lane ${i}: ${cell}`,
              },
              cell,
            ),
          ),
        ),
      ),
    );
    return [
      frames.length > 1 &&
        html(
          "div",
          { class: "actions" },
          html("span", { class: "muted" }, "Calls, from the innermost:"),
          callers,
        ),
      ...laneRows,
      variables.length === 0 &&
        html("p", { class: "muted" }, "No thread is in a function of yours at this step."),
      html(
        "div",
        { class: "variables" },
        variables.map(({ name, type, value }) =>
          button(
            [
              html("strong", {}, name),
              html("span", { class: value.startsWith("<") && "muted" }, value),
            ],
            () => this.toggleRow(name),
            {
              title: `${type} ${name} = ${value}\nClick for all lanes`,
              "aria-pressed": String(this.rows.includes(name)),
            },
          ),
        ),
      ),
    ];
  }

  /** @param {Moment} now */
  show(now) {
    const { inspected, element } = now;
    redraw(this.variables, this.variablesView(now));
    redraw(
      this.requests,
      inspected?.requests.length
        ? [
            html("p", { class: "muted" }, `Line ${inspected.line.number}`),
            ...inspected.requests.map(requestView),
          ]
        : html(
            "p",
            { class: "muted" },
            "Click a line that loads or stores, to see its sectors or banks.",
          ),
    );
    redraw(
      this.history,
      element
        ? historyView(element, now.moment, this.send)
        : html("p", { class: "muted" }, "Click a cell of an array, to see who wrote and read it."),
    );
  }
}
