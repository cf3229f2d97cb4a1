// Chooses the view from the address, and keeps an eye on the server.
import { CallError, call, isSuperseded, messageOf } from "./api.js";
import { courseMap, stateOf } from "./course.js";
import { debuggerKeys } from "./debug-view.js";
import { button, emptyState, fill, find, html } from "./dom.js";
import { addressOf } from "./format.js";
import { banner, dialog } from "./widgets.js";
import { Workbench } from "./workbench.js";

const views = /** @type {const} */ ([
  ["lab", "Lesson and code"],
  ["debug", "Debugger"],
  ["speed", "Speed"],
]);

/** @type {Workbench | null} */
let bench = null;

function route() {
  const [, name, lab = ""] = decodeURIComponent(location.hash).split("/");
  return { view: views.find(([each]) => each === name)?.[0] ?? "lab", lab };
}

function showPlace() {
  if (!bench) return fill(find("#place"));
  const { id, ladder } = bench.lab;
  const signs = { passed: "✓", begun: "◐", new: "○" };
  const rungs = [ladder, ...ladder.steps, ...ladder.ways].map((each) =>
    html(
      "option",
      { value: each.id, selected: each.id === id },
      `${signs[stateOf(each)]} ${each.id}`,
    ),
  );
  const choice = html(
    "select",
    {
      "aria-label": "Lab or step",
      "data-key": "step",
      onchange: () => location.assign(addressOf("lab", choice.value)),
    },
    rungs,
  );
  fill(
    find("#place"),
    html("a", { href: "#/", class: "muted", "data-key": "track" }, ladder.track),
    html("span", { class: "muted" }, "/"),
    choice,
    html(
      "div",
      { class: "switch" },
      views.map(([view, label]) =>
        html(
          "a",
          {
            href: addressOf(view, id),
            "aria-current": view === route().view && "page",
            "data-key": view,
          },
          label,
        ),
      ),
    ),
  );
}

async function navigate() {
  const { view, lab } = route();
  const hasMovedOn = () => route().lab !== lab;
  try {
    if (bench?.lab.id !== lab) {
      bench?.own?.close();
      bench = null;
      if (lab) {
        const opened = await call("lab", { lab });
        const file = await call("load", { lab }).catch(messageOf);
        if (hasMovedOn() || bench) return;
        bench = new Workbench(opened, file, showPlace);
      }
      const content = bench?.element ?? courseMap(await call("course"));
      if (hasMovedOn()) return;
      fill(find("main"), content);
    }
    document.title = lab ? `${lab} · Warpcamp` : "Warpcamp";
    showPlace();
    await bench?.show(lab ? route().view : view);
  } catch (error) {
    if (bench) throw error;
    showPlace();
    fill(find("main"), emptyState("That cannot be shown", html("p", {}, messageOf(error))));
  }
}

async function watch() {
  const own = bench?.own;
  try {
    const { activity, notices, version } = await call("poll", own ? { lab: own.lab } : {});
    find("#activity").textContent = activity;
    if (notices.length > 0) banner("notice", "note", notices.join(" "));
    if (version && own === bench?.own) await own?.follow(version);
    banner("server");
  } catch (error) {
    const isGone = error instanceof CallError && error.isServerGone;
    const text = isGone
      ? "The server has stopped. Run `warpcamp serve` again and open the address that it prints: unsaved edits will be there."
      : messageOf(error);
    banner(
      "server",
      "trouble",
      text,
      ...(own ? [button("Download my text", () => own.download())] : []),
    );
  }
  setTimeout(watch, 500);
}

function showKeys() {
  const keys = [
    ["Ctrl S", "Save and check"],
    ["Alt 1, 2, 3", "Lesson and code, debugger, speed"],
    ["Esc, then Tab", "Leave the editor"],
    ["Ctrl /", "Comment lines out, or in"],
    ...debuggerKeys.map(({ key, help }) => [key, `Debugger: ${help}`]),
    ["F9", "Debugger: a breakpoint at the cursor"],
    ["Arrows, Enter", "Move among blocks, lanes, steps and cells, and choose one"],
  ];
  dialog(
    "Keys",
    html(
      "table",
      { class: "facts" },
      keys.map(([key, help]) =>
        html("tr", {}, html("td", {}, html("kbd", {}, key)), html("td", {}, help)),
      ),
    ),
  );
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!bench) return;
  const view = event.altKey && !event.ctrlKey && views[Number(event.code.replace("Digit", "")) - 1];
  if (view) location.assign(addressOf(view[0], bench.lab.id));
  else if ((event.ctrlKey || event.metaKey) && event.key === "s") bench.saveAndCheck();
  else if (route().view !== "debug" || !bench.debugView.takeKey(event)) return;
  event.preventDefault();
}

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
find("#theme").addEventListener("click", switchTheme);
find("#keys").addEventListener("click", showKeys);
addEventListener("keydown", onKey, { capture: true });
addEventListener("hashchange", navigate);
addEventListener("beforeunload", (event) => bench?.own?.isEdited && event.preventDefault());
addEventListener(
  "unhandledrejection",
  ({ reason }) => isSuperseded(reason) || banner("error", "trouble", messageOf(reason)),
);
navigate();
watch();
