/** What the pages of traces, clusters and tools add to the style of the dashboard. */
export const TRACES_STYLE = ``;
