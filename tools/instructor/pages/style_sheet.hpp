#pragma once

namespace warpcamp {

/// Colour only repeats what a shape or a word says already, so a page survives a grey printer.
inline constexpr const char* report_style_sheet = R"css(
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1b2130; --soft: #566074; --rule: #dde1e8;
  --accent: #1f5fbf; --bar: #93b4e3; --peer: #9a5b00;
  --pass: #14602f; --pass-wash: #dff3e5; --fail: #a01818; --fail-wash: #fde4e1;
  --open: #714a00; --open-wash: #fdf0cf;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #11141b; --card: #1a1f29; --ink: #e6e9ef; --soft: #a0a9ba; --rule: #323a49;
    --accent: #7db1ff; --bar: #41669f; --peer: #f0b35a;
    --pass: #8fe0a8; --pass-wash: #173524; --fail: #ffa8a0; --fail-wash: #47201f;
    --open: #f5d283; --open-wash: #3d3112;
  }
}
* { box-sizing: border-box; }
body { max-width: 68rem; margin: 0 auto; padding: 2.5rem 1.25rem; background: var(--page);
       color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 2rem; line-height: 1.2; letter-spacing: -.02em; }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.3rem; }
h3 { margin: 0 0 .6rem; font-size: 1.05rem; }
h3 small { margin-left: .5em; color: var(--soft); font-size: .9rem; font-weight: 400; }
a { color: var(--accent); }
code { font: .92em ui-monospace, monospace; }
footer { margin-top: 2rem; }
footer, .note, caption { color: var(--soft); font-size: .875rem; }
.note { margin: .6rem 0 0; }
.brand { margin: 0; color: var(--accent); font-size: .8rem; font-weight: 700;
         letter-spacing: .14em; text-transform: uppercase; }
.card, .tiles div { border: 1px solid var(--rule); border-radius: 10px; background: var(--card); }
.card { margin: 1rem 0; padding: 1.1rem 1.25rem; }
.scroll { overflow-x: auto; }
.tiles { display: grid; gap: .75rem; margin: 0;
         grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); }
.tiles div { padding: .75rem 1rem; }
.tiles dt { color: var(--soft); font-size: .8rem; }
.tiles dd { margin: 0; font-size: 1.15rem; font-weight: 600; }

table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
caption { padding-top: .5rem; color: var(--ink); font-weight: 600; text-align: left; }
th, td { padding: .3rem .55rem; font-weight: 400; text-align: left; }
tr > :first-child { padding-left: 0; }
thead th { color: var(--soft); font-size: .8rem; vertical-align: bottom; white-space: nowrap; }
tbody tr, tfoot tr { border-top: 1px solid var(--rule); }
.number { text-align: right; white-space: nowrap; }
.best th, .best td { font-weight: 600; }

.ladder { min-width: 44rem; table-layout: fixed; }
.ladder thead th:first-child { width: 24%; }
.ladder thead th:nth-child(2) { width: 27%; }
.ladder thead th:nth-child(3) { width: 13%; }
.ladder thead th:nth-child(4) { width: 11%; }
.bar { display: block; width: 100%; height: 18px; overflow: visible; }
.bar rect { fill: var(--bar); }
.best .bar rect { fill: var(--accent); }
.peer .bar rect { fill: url(#hatch); stroke: var(--peer); }
#hatch line { stroke: var(--peer); stroke-width: 3; }
.bar .ceiling { stroke: var(--ink); stroke-dasharray: 3 3; stroke-width: 1.5; }
.patterns { position: absolute; width: 0; height: 0; }

.roofline { display: block; width: 100%; min-width: 40rem; font-size: 13px; }
.roofline text { fill: var(--ink); }
.roofline .axis { fill: var(--soft); font-size: 12px; }
.roofline .grid { stroke: var(--rule); }
.roofline .under { fill: var(--accent); opacity: .07; }
.roofline .roof { fill: none; stroke: var(--ink); stroke-width: 2; }
.roofline .lower { stroke-dasharray: 6 4; stroke-width: 1.25; }
.roofline .leader { fill: none; stroke: var(--soft); stroke-width: .75; }
.roofline circle { fill: var(--accent); stroke: var(--accent); stroke-width: 1.5; }
.roofline .start { fill: var(--card); }

.students td:first-child, .students td:last-child { min-width: 7rem; overflow-wrap: anywhere; }
.class-grid tbody th { min-width: 9rem; max-width: 16rem; overflow-wrap: anywhere; }
.class-grid td, .class-grid .lab { padding: 2px; font-size: .8rem; text-align: center; }
.class-grid td > span { display: block; padding: .2rem .35rem; border-radius: 5px; white-space: nowrap; }
.class-grid td > a { font-size: .75rem; }
.index a { margin-right: .6em; white-space: nowrap; }
.class-grid tfoot th, .class-grid tfoot td { padding-top: .4rem; font-weight: 600; }
.many .lab span { writing-mode: vertical-rl; transform: rotate(180deg); padding: .3rem 0; }
.pass { background: var(--pass-wash); color: var(--pass); }
.fail { background: var(--fail-wash); color: var(--fail); font-weight: 600; }
.unchecked { background: var(--open-wash); color: var(--open); font-weight: 600; }
.started, .absent { color: var(--soft); }
.key span { padding: .1rem .45rem; border-radius: 5px; white-space: nowrap; }
.findings { min-width: 36rem; table-layout: fixed; }
.findings thead th:first-child, .findings thead th:nth-child(2) { width: 20%; }
.findings thead th:nth-child(3) { width: 10%; }

@media print {
  body { max-width: none; padding: 0; background: none; font-size: 12px; }
  * { print-color-adjust: exact; }
  .card { padding: .6rem .75rem; }
  .card:not(.long), tr { break-inside: avoid; }
  h2, h3 { break-after: avoid; }
  tfoot { display: table-row-group; }
  .scroll { overflow: visible; }
  .ladder, .roofline, .findings { min-width: 0; }
  :root { font-size: 12px; }
}
)css";

}  // namespace warpcamp
