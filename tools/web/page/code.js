// CodeMirror, set up for CUDA and PTX.
import { html } from "./dom.js";

const cudaWords =
  /^(__(global|device|host|shared|constant|restrict|forceinline|launch_bounds)__|threadIdx|blockIdx|blockDim|gridDim|warpSize|__sync(threads|warp))$/;
const cudaTypes = /^(dim3|(float|double|u?int|u?char)[234]|__half2?|__nv_\w+)$/;

CodeMirror.defineMode("cuda", (config) => {
  const cpp = CodeMirror.getMode(config, "text/x-c++src");
  return {
    ...cpp,
    token(stream, state) {
      const style = cpp.token(stream, state);
      return cudaWords.test(stream.current())
        ? "builtin"
        : cudaTypes.test(stream.current())
          ? "type"
          : style;
    },
  };
});

CodeMirror.defineMode("ptx", () => ({
  token(stream) {
    const isFirst =
      stream.string
        .slice(0, stream.pos)
        .replace(/@!?%\w+/, "")
        .trim() === "";
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^%[\w.]+/)) return "variable";
    if (stream.match(/^-?\d\w*/)) return "number";
    if (stream.match(/^\.\w+/)) return "meta";
    if (stream.match(/^\$\w+/)) return "string";
    if (stream.match(/^\w[\w.:]*/)) return isFirst ? "keyword" : "comment";
    stream.next();
    return null;
  },
}));

/**
 * The mode of a file, by its name, or of a lesson's block, by its language.
 * @param {string} name
 */
export function modeOf(name) {
  if (/(^python|\.py)$/i.test(name)) return "python";
  return /(^fortran|\.f90)$/i.test(name) ? "fortran" : "cuda";
}

/**
 * @param {string} label for a screen reader
 * @param {import("codemirror").EditorConfiguration & {matchBrackets?: boolean}} options
 */
export function makeEditor(label, options) {
  const element = html("div", { class: "code" });
  const editor = CodeMirror(element, {
    mode: "cuda",
    theme: "warpcamp",
    lineNumbers: true,
    indentUnit: 2,
    screenReaderLabel: label,
    ...options,
    extraKeys: { Tab: false, "Shift-Tab": false, .../** @type {object} */ (options.extraKeys) },
  });
  // What wraps stands under its line's indentation, and not at the margin.
  editor.on("renderLine", (own, { text }, line) => {
    if (!options.lineWrapping) return;
    const indent = (text.search(/\S|$/) + 4) * own.defaultCharWidth();
    Object.assign(line.style, { textIndent: `${-indent}px`, paddingLeft: `${indent + 4}px` });
  });
  // It cannot measure itself while it is hidden.
  new ResizeObserver(() => editor.refresh()).observe(element);
  return { element, editor };
}

/** Line classes that are replaced all at once. */
export class Marks {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    /** @type {(() => void)[]} */
    this.undo = [];
  }

  clear() {
    for (const undo of this.undo.splice(0)) undo();
  }

  /**
   * @param {number} line from 1
   * @param {string} name
   * @param {HTMLElement} [note] to stand under it
   */
  add(line, name, note) {
    const handle = this.editor.addLineClass(line - 1, "wrap", name);
    if (!handle) return;
    const widget = note && this.editor.addLineWidget(line - 1, note, { noHScroll: true });
    this.undo.push(() => {
      widget?.clear();
      this.editor.removeLineClass(handle, "wrap", name);
    });
  }
}

/**
 * @param {Editor} editor
 * @param {number} line from 1
 */
export function reveal(editor, line) {
  if (line <= editor.lineCount()) editor.scrollIntoView({ line: line - 1, ch: 0 }, 70);
}

/**
 * The tokens of code that is only to be read.
 * @param {string} text
 * @param {string} language
 */
export function highlighted(text, language = "cuda") {
  const mode = CodeMirror.getMode({ indentUnit: 2 }, modeOf(language));
  const state = CodeMirror.startState(mode);
  return text.split("\n").map((line) => {
    /** @type {Child[]} */
    const tokens = [];
    for (
      const stream = new CodeMirror.StringStream(line);
      !stream.eol();
      stream.start = stream.pos
    ) {
      const style = mode.token(stream, state);
      tokens.push(
        style ? html("span", { class: `cm-${style}` }, stream.current()) : stream.current(),
      );
    }
    return tokens;
  });
}
