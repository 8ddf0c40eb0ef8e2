/** For every component in this folder. It loads nothing from elsewhere. */
export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --sunk: #f1f3f6; --line: #dde1e7; --text: #1b2029; --muted: #59626f;
  --good: #13703a; --bad: #b9232a; --doubt: #855400; --ours: #7040b8; --effect: #1d5cc0;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1217; --card: #181c23; --sunk: #11151b; --line: #2d3440; --text: #e5e9ef; --muted: #9ba5b4;
    --good: #5fd08a; --bad: #ff8c8c; --doubt: #edbb5c; --ours: #c5a5ff; --effect: #85b4ff; }
}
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
.counts { display: grid; grid-template-columns: repeat(auto-fill, minmax(152px, 1fr)); gap: 6px; margin-top: 6px; }
.counts li { white-space: nowrap; } .counts b { display: inline-block; min-width: 1.3em; }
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
.checks li { display: flex; align-items: baseline; gap: 10px; padding: 3px 0; }
.checks .badge { flex: none; } .checks code { font-weight: 700; } .checks a { margin-left: 10px; white-space: nowrap; }
.examined { display: grid; gap: 6px; }
.scored { display: grid; grid-template-columns: minmax(0, 340px) 1fr; align-items: start; gap: 0 16px; }
.command { padding: 9px 12px; border-radius: 7px; background: var(--sunk); user-select: all; }

.timeline { overflow: hidden; border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
.timeline > li + li { border-top: 1px solid var(--line); }
.timeline > .cited { box-shadow: inset 3px 0 var(--bad); }
.timeline > :target { outline: 2px solid var(--effect); outline-offset: -2px; }
.said, .call > details > summary { display: grid; align-items: baseline; gap: 12px; padding: 8px 12px; }
.said { grid-template-columns: 76px 1fr 56px; background: var(--sunk); }
.said p { white-space: pre-wrap; }
.who, .seq { color: var(--muted); font-size: 12.5px; font-weight: 600; }
.seq::before { margin-right: 8px; }
.call > details > summary { grid-template-columns: 76px 1fr 20% 56px; }
.what { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 6px; }
.what b { font: 700 13px var(--mono); }
.inline { width: 100%; overflow: hidden; color: var(--muted); font-size: 11.5px; text-overflow: ellipsis; white-space: nowrap; }
.track { position: relative; height: 10px; margin-right: 6px; background: linear-gradient(var(--line), var(--line)) center / 100% 1px no-repeat; }
.track i { position: absolute; min-width: 6px; height: 100%; border-radius: 3px; background: var(--tone); }
.values { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(260px, 100%), 1fr)); gap: 10px; padding: 4px 12px 12px; }
.value h5 { color: var(--muted); font-size: 12px; }
.value pre { padding: 8px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--sunk); }

@media (max-width: 760px) {
  main { padding: 18px 12px 40px; }
  .overview, .scored { grid-template-columns: 1fr; }
  .overview .card { gap: 8px; }
  th, td { padding: 8px; } td small { display: block; }
  .attempt > summary { flex-wrap: wrap; }
  .attempt > summary > .headline { order: 1; flex-basis: 100%; white-space: normal; }
  .attempt[open] > summary > .headline, .track { display: none; }
  .body { padding: 12px 10px; }
  .checks li { flex-direction: column; gap: 2px; }
  .said { grid-template-columns: 1fr auto; gap: 0; } .said .words { order: 1; grid-column: 1 / -1; }
  .call > details > summary { grid-template-columns: auto 1fr auto; }
}
`;
