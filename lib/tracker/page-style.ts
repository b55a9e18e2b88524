export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #0d0f14);
  --card: light-dark(#fff, #161922);
  --well: light-dark(#f3f4f7, #0f1218);
  --line: light-dark(#e2e5eb, #282d3a);
  --ink: light-dark(#161a23, #e9ebf1);
  --soft: light-dark(#5a6274, #9ba3b5);
  --accent: light-dark(#4f46e5, #9d9bff);
  --red: light-dark(#b91c3c, #ff8fa0);
  --amber: light-dark(#a14a00, #f4bd5e);
  --green: light-dark(#0f6e43, #62d49e);
  --blue: light-dark(#175cc4, #7fb5ff);
  --tone: var(--soft);
  --mono: ui-monospace, "SF Mono", "Cascadia Mono", "JetBrains Mono", Menlo, Consolas, monospace;
}
* { box-sizing: border-box; margin: 0; }
body { background: var(--page); color: var(--ink); font: 0.875rem/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere; }
header, main { padding-inline: max(1rem, 50% - 35rem); }
main { padding-bottom: 4rem; }
ul, ol { list-style: none; padding: 0; }
b, strong { font-weight: 600; }
small { color: var(--soft); font-size: 0.8125rem; }
code, pre { font: 0.78rem/1.55 var(--mono); font-variant-ligatures: none; white-space: pre-wrap; }
a { color: var(--accent); font-weight: 500; text-underline-offset: 0.2em; }
time { white-space: nowrap; }
button, input, select { color: inherit; font: inherit; }
button { background: none; border: 0; color: var(--accent); cursor: pointer; font-weight: 500; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; border-radius: 0.5rem; }
html { scroll-padding-top: 5rem; }

header { display: flex; flex-wrap: wrap; gap: 0.5rem 2rem; justify-content: space-between; padding-block: 0.8rem; background: var(--card); border-bottom: 1px solid var(--line); }
.brand, .states { display: flex; flex-wrap: wrap; align-items: center; gap: 0.35rem 0.55rem; color: var(--soft); }
.brand { font-size: 0.9375rem; }
.brand b { color: var(--ink); }
.states { column-gap: 1rem; font-size: 0.8125rem; }
.state { --tone: var(--green); color: var(--ink); }
.state.halted { --tone: var(--amber); }
.state::before, h2::before { content: ""; display: inline-block; width: 0.5rem; height: 0.5rem; margin-right: 0.45rem; border-radius: 50%; background: var(--tone); }
h1 { margin: 1.75rem 0 1.1rem; font-size: clamp(1.35rem, 4vw, 1.75rem); font-weight: 650; letter-spacing: -0.022em; line-height: 1.2; }

.notice { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 0.5rem 1rem; margin-bottom: 0.75rem; padding: 0.6rem 1rem; border-radius: 0.75rem; border: 1px solid color-mix(in srgb, var(--tone) 35%, var(--card)); background: color-mix(in srgb, var(--tone) 6%, var(--card)); }
.notice .command { background: var(--card); }
.warning, [data-status=awaiting-approval] { --tone: var(--amber); }
.error, #attention { --tone: var(--red); }
#fixing { --tone: var(--blue); }
#queued { --tone: var(--accent); }
#ready, #resolved { --tone: var(--green); }

.figures, section ul, .empty { background: var(--card); border: 1px solid var(--line); border-radius: 0.75rem; overflow: clip; box-shadow: 0 1px 2px #0000000a; }
.figures dl { display: grid; gap: 1px; background: var(--line); }
.trends { grid-template-columns: repeat(2, minmax(0, 1fr)); border-bottom: 1px solid var(--line); }
.totals { grid-template-columns: repeat(4, minmax(0, 1fr)); }
.figures dl > div { display: flex; flex-direction: column; padding: 0.9rem 1.25rem; background: var(--card); }
dt { color: var(--soft); font-size: 0.8125rem; font-weight: 500; }
dd { display: flex; flex: 1; flex-wrap: wrap; align-items: baseline; align-content: space-between; column-gap: 0.45rem; }
dd strong { font-size: 1.25rem; letter-spacing: -0.02em; }
.trends strong { font-size: 1.75rem; line-height: 1.3; }
dd > span { color: var(--soft); font-size: 0.8125rem; }
.meter { width: 5rem; height: 0.4rem; margin-left: auto; border-radius: 1rem; background: var(--line); fill: var(--accent); }
.promised { opacity: 0.35; }
.chart { width: 100%; height: 4.5rem; margin-top: 0.6rem; border-bottom: 1px solid var(--line); fill: var(--accent); }
.area { opacity: 0.11; }
.edge { fill: none; stroke: var(--accent); stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke; }
.bar { opacity: 0.7; }
.tip { opacity: 0; }
.tip:hover { opacity: 0.12; }
.axis { display: flex; justify-content: space-between; width: 100%; margin-top: 0.3rem; color: var(--soft); font-size: 0.72rem; }

form { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem; margin: 0.75rem -0.25rem -0.75rem; padding: 0.75rem 0.25rem; background: var(--page); }
input, select { height: 2.25rem; max-width: 100%; padding: 0 0.75rem; border: 1px solid var(--line); border-radius: 0.5rem; background: var(--card); }
input { flex: 1 1 16rem; }
select { appearance: none; padding-right: 2rem; background: var(--card) no-repeat right 0.7rem center url("data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='10' height='6'%3E%3Cpath d='m1 1 4 4 4-4' fill='none' stroke='%23808898' stroke-width='1.5'/%3E%3C/svg%3E"); }
::placeholder, output { color: var(--soft); }
output:empty { position: absolute; }

h2 { display: flex; align-items: center; margin: 1.6rem 0 0.6rem; font-size: 0.9375rem; font-weight: 600; }
.count { margin-left: 0.5rem; color: var(--soft); font-weight: 400; }
.row { margin-top: -1px; border-top: 1px solid var(--line); }
summary { position: relative; display: grid; grid-template-columns: minmax(0, 1fr) fit-content(40%); gap: 0.15rem 2rem; padding: 0.7rem 1.25rem 0.7rem 2.25rem; cursor: pointer; list-style: none; }
summary::-webkit-details-marker { display: none; }
summary::before { content: ""; position: absolute; top: 1.2rem; left: 1rem; width: 0.4rem; height: 0.4rem; border: solid var(--soft); border-width: 0 1.5px 1.5px 0; rotate: -45deg; }
[open] > summary::before { rotate: 45deg; }
summary:hover .path b { color: var(--accent); }
.path { color: var(--soft); font: 0.84rem/1.65 var(--mono); font-variant-ligatures: none; }
.path b { color: var(--ink); }
.badge { place-self: start end; padding: 0.1rem 0.6rem; border-radius: 1rem; color: var(--tone); background: color-mix(in srgb, var(--tone) 11%, var(--card)); font-size: 0.75rem; font-weight: 600; white-space: nowrap; }
.why, .facts { color: var(--soft); font-size: 0.8125rem; }
.facts { text-align: right; }
#attention .why { color: var(--ink); }
.next { display: flex; flex-wrap: wrap; align-items: center; gap: 0.4rem 1rem; margin-top: -0.25rem; padding: 0 1.25rem 0.8rem 2.25rem; font-size: 0.8125rem; }
.next a { padding-block: 0.15rem; }
.command { display: flex; align-items: center; width: fit-content; border: 1px solid var(--line); border-radius: 0.5rem; background: var(--well); }
.command code { padding: 0.3rem 0.65rem; user-select: all; }
.command button { flex: none; align-self: stretch; min-width: 3.9rem; border-left: 1px solid var(--line); font-size: 0.75rem; }
.command + .command { margin-top: 0.4rem; }
button:hover { color: var(--ink); }

.body { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 0 2.5rem; margin: 0 1.25rem 0 2.25rem; padding-bottom: 0.8rem; border-top: 1px dashed var(--line); font-size: 0.8125rem; }
h3 { margin: 1rem 0 0.4rem; color: var(--soft); font-size: 0.6875rem; font-weight: 600; letter-spacing: 0.06em; text-transform: uppercase; }
.body li + li { margin-top: 0.55rem; }
.kind { margin-right: 0.2rem; padding: 0 0.35rem; border: 1px solid var(--line); border-radius: 0.3rem; color: var(--soft); font-size: 0.72rem; }
pre { margin-top: 0.35rem; padding: 0.5rem 0.7rem; border-radius: 0.5rem; background: var(--well); }
.history ol { margin-left: 0.2rem; border-left: 1px solid var(--line); }
.history li { position: relative; padding-left: 0.9rem; }
.history li::before { content: ""; position: absolute; top: 0.4rem; left: -4px; width: 7px; height: 7px; border-radius: 50%; background: var(--soft); }
.origin { margin-top: 1rem; }
.commands { grid-column: 1 / -1; }
.more { width: 100%; padding: 0.6rem; }
.cut { margin-top: 0.5rem; color: var(--soft); }
.empty { margin-top: 1.5rem; padding: 3rem 1rem; color: var(--soft); text-align: center; }

@media (max-width: 46rem) {
  .trends, .body { grid-template-columns: minmax(0, 1fr); }
  .totals { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  .totals dd { align-content: start; }
  .figures dl > div { padding: 0.75rem 1rem; }
  .meter { width: 3rem; }
  .chart { height: 3rem; }
  form { position: static; }
  input, select { font-size: 1rem; }
  input { flex-basis: 100%; }
  select { flex: 1; }
  summary { grid-template-columns: auto minmax(0, 1fr); gap: 0.3rem 0.6rem; padding-right: 1rem; }
  .path, .why { grid-column: 1 / -1; order: -1; }
  .facts { text-align: left; font-size: 0.75rem; line-height: 1.75; }
  .next { padding-right: 1rem; }
  .body { margin-right: 1rem; }
}
[hidden] { display: none !important; }
@media (scripting: none) {
  .row[hidden] { display: block !important; }
  form, .command button { display: none; }
}
`;
