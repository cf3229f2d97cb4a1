// Turns the server's tree of a lesson into elements.
import { call } from "./api.js";
import { highlighted } from "./code.js";
import { button, html, svg } from "./dom.js";
import { addressOf } from "./format.js";
import { dialog } from "./widgets.js";

/** @type {Record<string, keyof HTMLElementTagNameMap>} */
const plainTags = {
  paragraph: "p",
  emph: "em",
  strong: "strong",
  item: "li",
  block_quote: "blockquote",
  table: "table",
  table_header: "tr",
  table_row: "tr",
  thematic_break: "hr",
  linebreak: "br",
};

const shapes = /^(svg|title|g|rect|circle|ellipse|polygon|path|line|polyline|text|tspan)$/;
const geometry = /^(class|role|viewBox|width|height|[cdr]?[xy][12]?|r|d|points|transform)$/;

/**
 * Only shapes and words get through.
 * @param {Node} node
 * @returns {Child}
 */
function copyOfFigure(node) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || !shapes.test(node.localName)) return null;
  const kept = [...node.attributes].filter(({ name }) => geometry.test(name));
  return svg(
    node.localName,
    Object.fromEntries(kept.map(({ name, value }) => [name, value])),
    [...node.childNodes].map(copyOfFigure),
  );
}

/** @param {Markdown} block */
function codeBlock({ text, language, figure }) {
  if (figure)
    return html(
      "figure",
      {},
      copyOfFigure(new DOMParser().parseFromString(figure, "image/svg+xml").documentElement),
    );
  const isCode = ["cpp", "cuda", "python", "fortran"].includes(language);
  return html(
    "pre",
    {},
    isCode ? highlighted(text.trimEnd(), language).flatMap((tokens) => [...tokens, "\n"]) : text,
  );
}

/** @param {Markdown} part @param {string | null} lab @param {Child[]} label */
function link(part, lab, label) {
  if (part.lab) return html("a", { href: addressOf("lab", part.lab) }, label);
  if (/^https?:/.test(part.text))
    return html("a", { href: part.text, target: "_blank", rel: "noreferrer" }, label);
  if (!part.isFile || lab === null) return html("span", {}, label);
  const open = async () => {
    const { name, page } = await call("link", { lab, address: part.text });
    dialog(name, prose(page, null));
  };
  return button(label, open, { class: "link" });
}

/**
 * @param {Markdown} part
 * @param {string | null} lab
 * @param {boolean} isInHeader
 * @returns {Child}
 */
function render(part, lab, isInHeader) {
  const { type, text, number } = part;
  const inner = part.parts.map((each) => render(each, lab, type === "table_header"));
  if (type in plainTags) return html(plainTags[type], {}, inner);
  if (type === "heading") return html(number === 1 ? "h1" : number === 2 ? "h2" : "h3", {}, inner);
  if (type === "list")
    return number === 0 ? html("ul", {}, inner) : html("ol", { start: number }, inner);
  if (type === "table_cell")
    return html(isInHeader ? "th" : "td", { class: part.toTheRight && "number" }, inner);
  if (type === "code") return html("code", {}, text);
  if (type === "code_block" || type === "html_block") return codeBlock(part);
  if (type === "link" || type === "image") return link(part, lab, inner);
  if (type === "softbreak") return " ";
  return inner.length === 0 ? text : html("div", {}, inner);
}

/**
 * @param {Markdown} page
 * @param {string | null} lab whose lesson it is, if its links to files may be followed
 */
export const prose = (page, lab) => html("article", { class: "prose" }, render(page, lab, false));
