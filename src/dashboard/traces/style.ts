/** What the pages of traces, replays and clusters add to the style of the dashboard. */
export const TRACES_STYLE = `
.overview:has(.divergence) .card { justify-content: start; gap: 10px; }
.divergence .figures { column-gap: 22px; } .divergence .figures dd { font-size: 22px; }
.closing { display: flex; align-items: center; gap: 10px; }
.state > summary { padding: 10px 14px; font-weight: 550; }

.clusters { display: grid; gap: 8px; }
.cluster > summary, .cluster li { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 12px; }
.cluster > summary { padding: 10px 16px; } .cluster > summary > code:not(.muted) { font-weight: 700; }
.cluster > summary::before { content: "›"; color: var(--muted); } .cluster[open] > summary::before { rotate: 90deg; }
.cluster li { padding-block: 2px; } .cluster .when { margin-left: auto; }
`;
