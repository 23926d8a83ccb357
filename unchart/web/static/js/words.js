// The page's names for things.

import { h } from "./dom.js";

export const KINDS = {
  area: "Area chart",
  bar: "Bar chart",
  box: "Box plot",
  heatmap: "Heat map",
  line: "Line chart",
  map: "Map",
  pareto: "Pareto chart",
  pie: "Pie chart",
  radar: "Radar chart",
  scatter: "Scatter plot",
  table: "Table",
  venn: "Venn diagram",
  other: "Other image",
};
export const STATUSES = {
  read: "Read",
  needs_review: "Needs review",
  no_table: "No table",
  not_a_chart: "Not a chart",
  failed: "Failed",
};
const TONES = { read: "good", needs_review: "warn", failed: "bad" };

export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

export function statusBadge(figure) {
  if (figure.decorative) return badge("Decorative", "info");
  if (figure.approved) return badge("Approved", "good");
  return badge(STATUSES[figure.status], TONES[figure.status]);
}

export function confidenceBadge({ confidence, approved }) {
  return confidence != null && !approved && badge(`${Math.floor(100 * confidence)}% confidence`);
}

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const megabytes = (bytes) => `${number(bytes / 1e6)} MB`;
export const fileName = (path) => path.split("/").pop();
export const jobName = (job) => job.name.replace(/^upload:/, "");
export const figureName = (figure) =>
  figure.title ?? figure.caption ?? fileName(figure.image_name ?? figure.source);

export function figurePlace(figure) {
  const source = figure.source.length > 70 ? `…${figure.source.slice(-69)}` : figure.source;
  return figure.location ? `${source} · ${fileName(figure.location)}` : source;
}

export function duration(seconds) {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
