// The figure's tables, each cell of which can be changed.

import { field, h } from "../dom.js";
import { draftInput, form, sheet, sheetRow } from "./controls.js";
import { parseNumber, requireUnmoved } from "./session.js";

const TEXTS = { series: "Series", group: "Group", label: "Label", date: "Date", unit: "Unit" };
const NUMBERS = {
  x: "X",
  value: "Value",
  min: "Minimum",
  q1: "Q1",
  q3: "Q3",
  max: "Maximum",
  size: "Size",
  low: "Low",
  high: "High",
};
const HEADINGS = { ...TEXTS, ...NUMBERS };
const ORDER = ["series", "group", "label", "date", ...Object.keys(NUMBERS), "unit"];
const TITLES = { title: "Title", x_title: "Horizontal axis", y_title: "Vertical axis" };
const USUAL = { scatter: ["x"], box: ["min", "q1", "q3", "max"] };
const WITHOUT_NUMBERS = ["map", "table", "venn", "other"];

export const rowId = (panel, index) => `row-${panel}-${index}`;
export const hasNumbers = (figure) => figure.kind != null && !WITHOUT_NUMBERS.includes(figure.kind);

export function tables(session) {
  const { figure } = session;
  if (!hasNumbers(figure)) {
    return h("p", { class: "quiet" }, "This kind of figure has no values. If it is a chart, change its kind.");
  }
  const charts = figure.charts.length ? figure.charts : [{ kind: figure.kind, rows: [] }];
  return charts.map((chart, panel) => {
    const name = charts.length > 1 ? `Panel ${panel + 1}` : null;
    const columns = columnsOf(chart);
    const headings = columns.map((key) => [HEADINGS[key], key in NUMBERS && "number"]);
    const rows = chart.rows.map((row, index) => line(session, panel, index, columns));
    return h(
      "div",
      { class: "stack" },
      name && h("h2", null, chart.title ? `${name}: ${chart.title}` : name),
      rows.length
        ? sheet(name ?? "Values", [...headings, ["Basis"]], rows)
        : h("p", { class: "quiet" }, "No values were read. Set an axis, mend a text, or add rows."),
      h(
        "div",
        null,
        newRow(session, panel, columns),
        figure.charts.length > 0 && titles(session, panel, chart),
      ),
    );
  });
}

function columnsOf(chart) {
  const usual = ["series", "label", "value", "unit", ...(USUAL[chart.kind] ?? [])];
  return ORDER.filter((key) => usual.includes(key) || chart.rows.some((row) => row[key] != null));
}

function parsed(key, text) {
  if (key !== "value" && !text?.trim()) return null;
  return key in NUMBERS ? parseNumber(text) : text;
}

function line(session, panel, index, columns) {
  const rows = session.figure.charts[panel].rows;
  const row = rows[index];
  const name = `row ${index + 1}`;
  const path = `/panels/${panel}/rows/${index}`;
  const check = () => {
    const now = session.figure.charts[panel]?.rows;
    requireUnmoved(now?.length === rows.length && String(now[index].box) === String(row.box));
  };
  const cell = (key) => {
    const onchange = ({ target: { value: typed } }) => {
      const body = () => (check(), { [key]: parsed(key, typed) });
      return session.change("PATCH", path, { body, typed });
    };
    const label = `${HEADINGS[key]}, ${name}`;
    const look = key in NUMBERS && "number";
    return h("td", null, h("input", { class: look, "aria-label": label, value: row[key] ?? "", onchange }));
  };
  const remove = () => session.change("DELETE", path, { body: check, news: `Deleted ${name}.` });
  const cells = [...columns.map(cell), h("td", { class: "quiet" }, basis(row))];
  return sheetRow(session, rowId(panel, index), name, cells, remove);
}

function basis(row) {
  if (row.measured != null) return `${row.basis}; mark shows ${row.measured}`;
  return row.uncertainty ? `${row.basis} ±${row.uncertainty}` : row.basis;
}

function newRow(session, panel, columns) {
  const draft = (session.draft[`row-${panel}`] ??= {});
  const asked = columns.filter((key) => key !== "unit");
  const add = async (sent) => {
    const values = { ...draft };
    const body = () => Object.fromEntries(asked.map((key) => [key, parsed(key, values[key])]));
    if (!(await session.change("POST", `/panels/${panel}/rows`, { body, news: "Added a row." }))) return;
    session.draft[`row-${panel}`] = { series: values.series };
    sent.reset();
    session.redraw();
    sent.elements[0].focus();
  };
  const inputs = asked.map((key) =>
    field(HEADINGS[key], draftInput(draft, key, { required: key === "value" }), "narrow"),
  );
  return h(
    "details",
    null,
    h("summary", null, "Add a row"),
    form(add, h("div", { class: "row" }, inputs, h("button", null, "Add"))),
  );
}

function titles(session, panel, chart) {
  const inputs = Object.entries(TITLES).map(([key, label]) => {
    const onchange = ({ target: { value: typed } }) =>
      session.change("PATCH", `/panels/${panel}`, { body: () => ({ [key]: typed }), typed });
    return field(label, h("input", { value: chart[key] ?? "", onchange }), "grow");
  });
  return h("details", null, h("summary", null, "Titles"), h("div", { class: "row" }, inputs));
}
