/** For every component in this folder. It loads nothing from elsewhere. */
export const STYLE = `
:root { color-scheme: light dark;
  --page: light-dark(#f6f7f9, #0f1217); --card: light-dark(#fff, #181c23); --sunk: light-dark(#f3f5f8, #12161c);
  --line: light-dark(#dde1e7, #2d3440); --text: light-dark(#1b2029, #e5e9ef); --muted: light-dark(#555e6b, #9ba5b4);
  --good: light-dark(#116a36, #5fd08a); --bad: light-dark(#b01f26, #ff8c8c); --doubt: light-dark(#7f5000, #edbb5c);
  --ours: light-dark(#7040b8, #c5a5ff); --effect: light-dark(#1b57b8, #85b4ff);
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
.good { --tone: var(--good); } .bad { --tone: var(--bad); } .doubt { --tone: var(--doubt); }
.ours { --tone: var(--ours); } .effect { --tone: var(--effect); } .plain { --tone: var(--muted); }

* { box-sizing: border-box; margin: 0; min-width: 0; }
body { background: var(--page); color: var(--text); font: 14px/1.5 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; overflow-wrap: anywhere; }
main { max-width: 1120px; margin: auto; padding: 28px 24px 64px; }
ul, ol { padding: 0; list-style: none; }
a { color: var(--effect); text-underline-offset: 2px; }
code, pre { font: 12.5px/1.5 var(--mono); }
pre { white-space: pre-wrap; }
summary { cursor: pointer; }
:focus-visible { outline: 2px solid var(--effect); outline-offset: -2px; }
small, .muted, .when { color: var(--muted); font-size: 12.5px; font-weight: 400; }
.when { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.brand { color: var(--muted); font-weight: 600; }
h1 { font-size: 26px; line-height: 1.3; letter-spacing: -.02em; }
h2 { margin: 26px 0 10px; font-size: 16px; }
header { margin-bottom: 18px; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }

.badge, .chip { display: inline-block; padding: 1px 7px; border-radius: 5px; color: var(--tone); font-size: 11.5px; font-weight: 600;
  background: color-mix(in srgb, var(--tone) 11%, transparent); }
.badge { white-space: nowrap; }
.chip.evidence { --tone: var(--bad); background: none; box-shadow: inset 0 0 0 1px; }
.bar { display: flex; gap: 2px; height: 8px; overflow: hidden; border-radius: 4px; background: var(--line); }
.bar i { background: var(--tone); }

.overview { display: grid; grid-template-columns: 1fr 1fr; gap: 14px; }
.overview .card { display: flex; flex-direction: column; justify-content: space-between; gap: 5px; padding: 16px 18px; }
.overview h2 { margin: 0; color: var(--muted); font-size: 12.5px; font-weight: 600; }
.overview h2:not(:first-child) { margin-top: 8px; }
.figures { display: flex; flex-wrap: wrap; gap: 6px 32px; }
.figures dt { color: var(--muted); font-size: 12.5px; }
.figures dd { font-size: 30px; font-weight: 650; line-height: 1.2; }
.figures small { display: block; }
.small dd { font-size: 15px; } .small small { display: inline; } .small .figures { column-gap: 20px; }
.counts { display: grid; grid-template-columns: auto auto; gap: 6px 12px; margin-top: 6px; }
.counts li { white-space: nowrap; } .counts b { display: inline-block; min-width: 1.5em; }
.none, .none .badge { background: none; color: var(--muted); } .none b { font-weight: 400; }
.dimension { display: grid; grid-template-columns: 11.5em 1fr 3.2em; align-items: center; gap: 10px; }
.dimension b { text-align: right; }

table { width: 100%; border-spacing: 0; }
th, td { padding: 8px 16px; text-align: left; vertical-align: baseline; }
thead th { color: var(--muted); font-size: 12.5px; white-space: nowrap; }
tbody tr > * { border-top: 1px solid var(--line); }
tbody th { font-weight: 550; }
.tally { display: inline-block; margin-right: 12px; white-space: nowrap; }

.attempt { margin-bottom: 8px; }
.attempt > summary { display: flex; align-items: baseline; gap: 4px 12px; padding: 10px 16px; }
.attempt > summary > * { flex: none; max-width: 100%; }
.attempt > summary::before, .seq::before { content: "›"; display: inline-block; width: 8px; color: var(--muted); text-align: center; }
.attempt[open] > summary::before, [open] > summary > .seq::before { rotate: 90deg; }
.attempt > summary > .headline { flex: 1; overflow: hidden; color: var(--muted); text-overflow: ellipsis; white-space: nowrap; }
.attempt[open] > summary > .headline { visibility: hidden; }
.body { display: grid; gap: 12px; padding: 14px 16px; border-top: 1px solid var(--line); }
.attempt > .body { scroll-margin-top: 96px; }
.checks li { display: flex; align-items: baseline; gap: 10px; padding: 3px 0; }
.checks .badge { flex: none; } .checks code { font-weight: 700; } .checks a { display: inline-block; margin-left: 10px; white-space: nowrap; }
.examined { display: grid; gap: 6px; }
.scored { display: grid; grid-template-columns: minmax(0, 340px) 1fr; align-items: start; gap: 0 16px; }
.command { padding: 9px 12px; border-radius: 7px; background: var(--sunk); user-select: all; }

.waterfall { overflow: hidden; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.timeline > li { border-top: 1px solid var(--line); scroll-margin-top: 96px; }
.timeline > .cited { box-shadow: inset 3px 0 var(--bad); }
.call :target { scroll-margin-top: 150px; }
.timeline > :is(:target, :has(:target), .sought) { background: color-mix(in srgb, var(--effect) 5%, var(--card)); }
.timeline > :is(:target, :has(:target)) { outline: 2px solid var(--effect); outline-offset: -2px; }
.ruler, .said, .call > details > summary { display: grid; grid-template-columns: 52px 1fr 28% 56px; align-items: baseline; gap: 14px; padding: 8px 14px; }
.call > details > summary:focus-visible { position: relative; outline-width: 1.5px; }
.call > details > summary:hover { background: color-mix(in srgb, var(--muted) 5%, transparent); }
.ruler { padding-block: 6px; color: var(--muted); font-size: 12px; }
.ticks { display: flex; justify-content: space-between; font-variant-numeric: tabular-nums; }
.said { background: var(--sunk); }
.said p { white-space: pre-wrap; }
.who, .seq { color: var(--muted); font-size: 12.5px; font-weight: 600; white-space: nowrap; }
.seq::before { margin-right: 6px; }
.what { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 6px; }
.what b { font: 700 13px var(--mono); }
.call.model .what b { font-weight: 400; color: var(--muted); }
.inline { width: 100%; overflow: hidden; color: var(--muted); font-size: 11.5px; text-overflow: ellipsis; white-space: nowrap; }
.track { position: relative; align-self: stretch; margin: -8px 4px; border-right: 1px solid var(--line);
  background: linear-gradient(90deg, var(--line) 1px, transparent 0) 0 0 / 25% 100%; }
.track i { position: absolute; top: 13px; height: 12px; box-sizing: content-box; margin-left: -4px; padding-right: 8px; border-radius: 3px; background: var(--tone); }
.track .struck::before { content: "↯"; position: absolute; top: 11px; left: -1px; color: var(--tone); font: 700 13px/1.3 var(--mono); }
.track .endless { background: repeating-linear-gradient(90deg, var(--tone) 0 8px, transparent 0 11px); }
.track .turn { top: 15px; height: 8px; border-radius: 1px; rotate: 45deg; }
.call-details { display: grid; gap: 10px; padding: 6px 14px 14px; }
.values { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(260px, 100%), 1fr)); gap: 10px; }
.values:empty { display: none; }
.value { display: grid; grid-template-rows: auto 1fr; gap: 3px; }
.value figcaption { color: var(--muted); font-size: 12px; font-weight: 600; }
.value figcaption small { margin-left: 6px; font-size: inherit; }
.value pre { padding: 8px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--sunk); }
.state-changes { display: grid; gap: 6px; }
button.more { height: 22px; margin-left: 6px; padding: 0 8px; font: 600 12px/1 Inter, system-ui, sans-serif; user-select: none; }
.sought pre { background: var(--card); }
.value pre i { color: var(--muted); }
del, .before mark { --tone: var(--bad); --sign: "−"; } ins, .after mark { --tone: var(--effect); --sign: "+"; }
del, ins, .state-changes mark { background: color-mix(in srgb, var(--tone) 12%, transparent); color: inherit; text-decoration: none; }
del:not(.lines) { text-decoration: line-through var(--tone); }
.lines { position: relative; display: block; margin: 0 -10px; padding: 0 24px 0 10px; box-shadow: inset 2px 0 var(--tone); }
.lines::after { content: var(--sign); position: absolute; top: 0; right: 8px; color: var(--tone); font-weight: 700; }

@media (max-width: 760px) {
  main { padding: 18px 12px 40px; }
  .overview, .scored { grid-template-columns: 1fr; }
  .overview .card { gap: 8px; }
  th, td { padding: 8px; } td small { display: block; } tbody th { width: 34%; } thead th { white-space: normal; overflow-wrap: normal; } td .tally { margin: 0; }
  .attempt > summary { flex-wrap: wrap; }
  .attempt > summary > .headline { order: 1; flex-basis: 100%; white-space: normal; }
  .attempt[open] > summary > .headline { display: none; }
  .body { padding: 12px 10px; }
  .checks li { flex-direction: column; gap: 2px; padding: 6px 0; }
  .ruler, .said, .call > details > summary { grid-template-columns: auto 1fr auto; gap: 2px 10px; padding-inline: 10px; }
  .ruler > :not(.ticks), .track .struck::before { display: none; }
  .ticks, .track, .said .words { order: 1; grid-column: 1 / -1; }
  .said .when { grid-column: 3; }
  .track { height: 8px; margin: 4px 4px 0; } .track i, .track .turn { top: 0; height: 8px; }
  .call-details { padding-inline: 10px; }
}
`;
