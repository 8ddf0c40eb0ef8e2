/** What the dashboard adds to the style of the shared views. */
export const DASHBOARD_STYLE = `
main, .stack { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 14px; }
main { max-width: 1200px; }
main > h2 { margin: 14px 0 -4px; }
h1:focus-visible { outline: none; } h1 .badge { margin-left: 6px; font-size: 13px; letter-spacing: 0; vertical-align: 4px; }
h2 small, figcaption small { margin-left: 6px; }

.top { display: flex; align-items: center; gap: 4px; margin: 0; padding: 0 max(24px, 50% - 576px); border-bottom: 1px solid var(--line); background: var(--card); }
.logo { display: flex; align-items: center; gap: 8px; margin-right: 24px; color: inherit; font-size: 16px; font-weight: 700; letter-spacing: -.02em; text-decoration: none; }
.top nav, .tabs { display: flex; flex: 1; gap: 4px; }
.top nav a, .tabs a { padding: 15px 12px; color: var(--muted); font-weight: 550; text-decoration: none; white-space: nowrap; }
.tabs { border-bottom: 1px solid var(--line); } .tabs a { padding-block: 8px; }
.top nav a:hover, .tabs a:hover { color: var(--text); }
.top nav [aria-current], .tabs [aria-current] { box-shadow: inset 0 -2px var(--effect); color: var(--text); }
.pulse::before { content: ""; width: 8px; height: 8px; border-radius: 50%; background: var(--tone); }

button, .button, input, select, textarea { padding: 6px 12px; border: 1px solid color-mix(in srgb, var(--muted) 42%, var(--card)); border-radius: 7px; background: var(--card); color: var(--text); font: inherit; }
button, .button, select, .field input:not([type=radio]) { height: 34px; }
button, .button { display: inline-flex; flex: none; align-items: center; gap: 6px; font-weight: 550; text-decoration: none; white-space: nowrap; cursor: pointer; }
button:hover, .button:hover { background: var(--sunk); }
button:focus-visible, .button:focus-visible, [type=radio]:focus-visible, [type=checkbox]:focus-visible { outline-offset: 2px; }
button.primary { border-color: transparent; background: var(--effect); color: var(--card); }
button.primary:hover, [aria-busy=true] { opacity: .88; }
button.quiet { padding-inline: 9px; border-color: transparent; color: var(--muted); }
select { appearance: none; padding-right: 28px; text-overflow: ellipsis;
  background: linear-gradient(45deg, transparent 50%, var(--muted) 0) right 16px center / 5px 5px no-repeat,
    linear-gradient(-45deg, transparent 50%, var(--muted) 0) right 11px center / 5px 5px no-repeat var(--card); }
input { accent-color: var(--effect); }
::placeholder { color: var(--muted); }
textarea, [name=settings] { font: 12.5px/1.5 var(--mono); resize: vertical; }
.field { display: grid; gap: 3px; }
.field > span, legend { padding: 0; color: var(--muted); font-size: 12px; font-weight: 600; }
.field > :not(span, legend, label) { width: 100%; }
fieldset.field { display: flex; gap: 6px; padding: 0; border: 0; } legend { margin-bottom: 3px; }
.button:has(:checked) { border-color: var(--effect); }
.filters, .review, .ask { display: flex; flex-wrap: wrap; align-items: end; gap: 8px 10px; }
.filters .field { flex: 1 1 140px; } .field.wide { flex: 2 1 220px; } form .filters .field:not(.wide) { flex: 0 1 200px; }
.titled { margin-top: 8px; scroll-margin-top: 12px; } .titled h2 { flex: 4 1 200px; margin: 0; }

.heading, .item-head { display: flex; flex-wrap: wrap; align-items: end; justify-content: space-between; gap: 4px 24px; }
.heading { position: relative; justify-content: start; gap: 12px 10px; } .heading > :first-child { flex: auto; }
/* So that what a button has to say gets a row of its own, and moves nothing above it. */
.actions { display: contents; }
.actions .field { width: 200px; } .actions .notice, .review .notice { flex-basis: 100%; }
.ask { position: absolute; z-index: 1; top: calc(100% + 8px); right: 0; width: min(100%, 460px); padding: 14px; box-shadow: 0 8px 24px #0003; }
.crumbs { font-size: 12.5px; font-weight: 550; } .crumbs::before { content: "‹ "; color: var(--muted); } .crumbs a:not(:hover) { text-decoration: none; }
.facts > * { display: inline-block; } .facts > :not(:last-child)::after { content: " ·\\a0 " / ""; color: var(--muted); white-space: pre-wrap; }
.padded { display: grid; gap: 10px; padding: 16px 18px; }
.padded h2, .empty h2 { margin: 0; } .padded h2 code { font-size: 17px; font-weight: 700; } .padded h3 { font-size: 14px; }
.padded > h2 + .facts { margin-top: -8px; }
.overview { grid-template-columns: repeat(auto-fit, minmax(min(380px, 100%), 1fr)); }
.notice { display: block; padding: 9px 14px; border-left: 3px solid var(--tone); border-radius: 6px; background: color-mix(in srgb, var(--tone) 9%, var(--card)); }
.notice:empty { position: absolute; padding: 0; border: 0; }
.loading { padding: 14px 16px; animation: late .4s step-end; } @keyframes late { from { visibility: hidden; } }
.empty { display: grid; justify-items: center; gap: 8px; padding: 48px 20px; text-align: center; }
.empty p { max-width: 40em; color: var(--muted); text-wrap: balance; } .empty a { white-space: nowrap; }
.copyable { display: flex; align-items: center; gap: 8px; padding-right: 5px; border: 1px solid var(--line); border-radius: 8px; background: var(--sunk); }
.copyable pre { flex: 1; } .copyable button { height: 27px; font-size: 12.5px; }
.pager { display: flex; flex-wrap: wrap; align-items: center; justify-content: center; gap: 8px; } .pager:empty { display: none; }
.unlock { display: grid; gap: 12px; max-width: 420px; margin: 10vh auto; padding: 28px; } .unlock h1 { font-size: 20px; } .unlock button { justify-content: center; }

.rows { overflow: hidden; }
.row { display: grid; grid-template-columns: var(--columns); align-items: baseline; gap: 16px; padding: 9px 16px; color: inherit; text-decoration: none; }
a.row:hover { background: var(--sunk); }
.rows li, .rows > .pager { border-top: 1px solid var(--line); } .rows > .pager { padding: 10px; }
.rows .empty { border: 0; } .rows:has(.empty) .head { display: none; }
.head { color: var(--muted); font-size: 12.5px; font-weight: 600; } .head .when { font-weight: inherit; }
.name { font-weight: 550; } .name code { margin-right: 4px; color: var(--effect); font-weight: 600; }
.count { text-align: right; font-variant-numeric: tabular-nums; } .unit { display: none; }
.tools { overflow: hidden; color: var(--muted); font-size: 12px; text-overflow: ellipsis; white-space: nowrap; }
.chips { display: flex; flex-wrap: wrap; align-items: baseline; gap: 3px 4px; }
.traces { --columns: 1.2fr 144px 46px 1.1fr 1.2fr 108px; }
.runs { --columns: 1.1fr .8fr 1.5fr 160px 108px; }
.searches { --columns: 1.4fr 1fr 130px 190px 108px; }
.spent { display: grid; gap: 3px; color: var(--muted); font-size: 12.5px; }
.finding h3 code { font-size: 14px; font-weight: 700; }
div.rate { display: grid; grid-template-columns: 1fr 3.4em; align-items: center; align-self: start; gap: 8px; text-align: right; }
div.rate b, .heat td { white-space: nowrap; }
.two-runs .card { justify-content: start; }
.changes { --columns: .8fr 1.2fr 1.1fr 1.1fr; } .changes small { display: block; } .changes b { font-weight: 550; }

.strip svg { display: block; width: 100%; height: 36px; margin-top: 3px; border: 1px solid var(--line); border-radius: 6px; background: var(--card); }
.strip rect { fill: transparent; } .strip rect + rect { fill: var(--muted); opacity: .35; }
.strip .here rect:first-of-type, .strip a:hover rect:first-of-type { fill: var(--effect); opacity: .14; }
.strip .here rect + rect { fill: var(--effect); opacity: 1; }
.pair { display: grid; grid-template-columns: 1fr 1fr; }
.pair > :last-child { border-left: 1px solid var(--line); }
.sides p, .gap { padding: 9px 14px; } .sides p { background: var(--sunk); }
.gap { background: repeating-linear-gradient(135deg, transparent 0 7px, var(--sunk) 0 14px); font-style: italic; }
.diverges > li { box-shadow: inset 3px 0 var(--ours); }
.pair .call > details > summary, .tried .call > details > summary { grid-template-columns: auto 1fr auto; }
.tried { display: grid; gap: 6px; } .tried .call { border: 0; background: none; }

.trend { padding: 14px 18px; } .trend figcaption { font-weight: 600; }
.trend > div { display: flex; overflow-x: auto; margin-top: 10px; }
.trend a { display: grid; flex: 1 0 52px; justify-items: center; gap: 3px; padding: 4px 0; border-radius: 6px; color: inherit; font-size: 12px; text-decoration: none; white-space: nowrap; }
.trend a:hover { background: var(--sunk); } .trend code { color: var(--muted); font-size: 11px; }
.column { display: flex; align-items: end; overflow: hidden; width: max(6px, min(70%, 56px) * var(--size)); height: 84px; border-radius: 4px; background: color-mix(in srgb, var(--line) 55%, transparent); }
.column i { flex: 1; min-height: 2px; background: var(--effect); }
.unfinished .column i { background: repeating-linear-gradient(135deg, var(--muted) 0 2px, transparent 0 5px); } .unfinished b { color: var(--muted); }
.judge { grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); gap: 6px 32px; } .judge h2 { grid-column: 1 / -1; font-size: 14px; }
.scrolls { overflow-x: auto; }
.out-of-sight { display: flex; margin-bottom: -6px; } .out-of-sight button { height: 27px; font-size: 12.5px; } .onward { margin-left: auto; }
.heat .totals > * { border-bottom: 1px solid var(--line); font-weight: 700; white-space: nowrap; }
.heat th, .heat td { padding: 3px 2px; overflow-wrap: normal; text-align: center; vertical-align: middle; }
.heat thead th { width: calc(100% / var(--faults)); padding: 8px 4px; font-size: 11.5px; line-height: 1.25; white-space: normal; vertical-align: bottom; }
.heat tr > :first-child { position: sticky; left: 0; width: 1%; padding: 3px 16px; background: var(--card); text-align: left; }
.heat thead tr > :first-child { padding-block: 8px; }
.heat tbody th a { display: block; overflow: hidden; width: max-content; max-width: min(260px, 34vw); line-height: 26px; text-overflow: ellipsis; white-space: nowrap; }
.heat tbody th a:not(:hover) { color: inherit; text-decoration: none; }
.heat tr > :nth-child(2) { width: 64px; font-variant-numeric: tabular-nums; } .heat tr > :last-child { padding-right: 8px; }
.heat td a { display: block; min-width: 52px; padding: 0 6px; border-radius: 5px; background: color-mix(in srgb, var(--tone) var(--heat), var(--card)); color: var(--text);
  font-size: 12px; font-weight: 600; line-height: 26px; text-decoration: none; white-space: nowrap; }
.heat td a:hover { box-shadow: inset 0 0 0 1px var(--tone); }

.checks li > div { flex: 1; }
.review, .reviewed { margin-top: 8px; } .reviewed button { height: 26px; font-size: 12.5px; }
.saved:not(:empty) { position: sticky; bottom: 12px; outline: none; }
.talk { display: grid; gap: 4px; padding: 10px 14px; border-radius: 8px; background: var(--sunk); }
.talk div { display: grid; grid-template-columns: 48px 1fr; align-items: baseline; gap: 4px 10px; } .talk dd { white-space: pre-wrap; }
.beside { display: grid; grid-template-columns: 280px 1fr; align-items: start; gap: 14px; }
.menu { position: sticky; top: 12px; display: flex; flex-direction: column; gap: 4px; max-height: calc(100vh - 24px); padding: 6px; }
.menu > small { padding-inline: 10px; } .menu > small:empty { position: absolute; }
.menu > div { position: relative; overflow-y: auto; }
.menu a { display: flex; align-items: baseline; justify-content: space-between; gap: 6px; padding: 5px 10px; border-radius: 6px; color: inherit; text-decoration: none; }
.menu a > :not(code) { flex: none; } .menu a:hover { background: var(--sunk); }
.menu [aria-current] { background: color-mix(in srgb, var(--effect) 12%, transparent); } .menu [aria-current] code { font-weight: 700; }

@media (max-width: 940px) {
  .row { display: flex; flex-wrap: wrap; gap: 3px 10px; padding-inline: 12px; } .row.head { display: none; }
  .head + ul li:first-child { border: 0; }
  .name { flex: 1 1 20%; order: -2; } .row > .when, div.rate { order: 1; } .row > .when { margin-left: auto; }
  .traces .verdict { order: -1; } .traces .verdict:empty { display: none; }
  .traces .tools, .runs .chips { flex-basis: 100%; } div.rate { width: 55%; }
  .searches .name, .searches .tools, .searches .row > div { flex-basis: 100%; } .searches .row > div { order: 2; }
  .count { color: var(--muted); font-size: 12.5px; } .unit { display: inline; }
  .changes .row > :nth-child(-n + 2) { flex-basis: 100%; } .changes .row > * { flex: 1; }
}
@media (max-width: 760px) {
  main { padding: 18px 12px 40px; }
  h1 { font-size: 22px; } h2 small, .trend small { display: block; margin: 0; }
  .heading > :first-child { flex-basis: 100%; }
  .top { flex-wrap: wrap; padding: 8px 12px 0; } .logo { flex: 1; }
  .top nav { order: 1; flex-basis: 100%; gap: 0; } .top nav a { flex: auto; padding: 9px 0; font-size: 13px; text-align: center; }
  .padded { padding: 14px 12px; } .item-head small { display: inline; }
  .titled h2, .filters .wide { flex-basis: 100%; } .filters .field:not(.wide) { flex-basis: 100px; }
  .figures dd { font-size: 22px; } .small dd { font-size: 15px; } .figures { column-gap: 20px; }
  .filters.two-runs .field:not(.wide) { flex-basis: 100%; }
  .checks li > div { align-self: stretch; }
  .beside { grid-template-columns: 1fr; } .menu { position: static; max-height: 240px; }
  .pair .call > details > summary { grid-template-columns: 1fr auto; } .pair .what { order: 1; grid-column: 1 / -1; }
}
`;
