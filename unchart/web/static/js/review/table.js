// The card with the figure's panels: their tables, what can be done to rows, and their titles.

import { field, h, select } from "../dom.js";
import { KINDS, count } from "../words.js";
import { button, checkbox, savedField } from "./controls.js";
import { Cursor } from "./cursor.js";
import { finishTyping, focusGrid, grid } from "./grid.js";
import { NAMES, NUMBERS, newId } from "./sheet.js";

const TITLES = { title: "Title", x_title: "Horizontal axis", y_title: "Vertical axis" };
const WITHOUT_NUMBERS = ["map", "table", "venn", "other"];
const WAYS = [
  ["vertical", "Upright"],
  ["horizontal", "Lying"],
];

export const hasNumbers = (figure) => figure.kind != null && !WITHOUT_NUMBERS.includes(figure.kind);
export const hasTable = (figure) => hasNumbers(figure) && !figure.words_only && figure.charts.length > 0;

export function showPanel(session, id) {
  if (id !== session.panel.id && finishTyping(session)) session.show({ panel: id, cursor: null });
}

export function tableCard(session, cursor) {
  const { figure } = session;
  const choose = (chosen) => session.change("PUT", "/words-only", { words_only: chosen }, { strict: true, measures: true });
  const { sheet } = cursor ?? {};
  const tally = sheet && [
    count(sheet.data.filter((line) => line.cells.size).length, "row"),
    count(sheet.panel.rows.length, "value"),
  ];
  return h(
    "section",
    { id: "table", class: "card stack", "aria-label": "Table" },
    h(
      "div",
      { class: "row" },
      h("h2", null, "Table"),
      h("p", { class: "quiet grow" }, tally?.join(", ")),
      checkbox("Words only", figure.words_only, choose),
    ),
    sheet
      ? [figure.charts.length > 1 && heading(session, "title", "Title of all panels"), panelTabs(session), rowTools(session, cursor), grid(session, cursor), aboutTheCell(session, cursor), settings(session, cursor)]
      : h("p", { class: "quiet" }, "The table is set aside. Approval publishes the words below, and no values."),
  );
}

/** Of the whole figure. A lone panel's title is the figure's too. */
function heading(session, name, label) {
  const save = (typed) => session.change("PATCH", "/table", { [name]: typed }, { strict: true, typed });
  return field(label, savedField(session, `figure-${name}`, { value: session.figure[name], save, maxlength: 1000 }), "title");
}

function panelTabs(session) {
  const { charts } = session.figure;
  const tab = ({ id, title, kind }, index) =>
    button(`${index + 1} · ${title ?? KINDS[kind]}`, () => showPanel(session, id), {
      class: "small",
      "aria-pressed": id === session.panel.id,
    });
  return charts.length > 1 && h("div", { class: "row panels", role: "group", "aria-label": "Panels" }, charts.map(tab));
}

function rowTools(session, { sheet, dataLines, series }) {
  const acting = (action) => (event) => {
    if (!finishTyping(session)) return;
    action(new Cursor(session), event);
    if (event.detail !== 0) focusGrid();
  };
  const tool = (label, action, more) => button(label, acting(action), { class: "small", ...more });
  const arrow = (label, text, step) => {
    const onclick = acting((cursor) => cursor.moveLines(step));
    return h("button", { class: "small", "aria-label": label, title: label, "aria-disabled": sheet.sorted, onclick }, text);
  };
  const others = sheet.series.map((each, index) => [index, each.spare ? "a new series" : (each.name ?? "the unnamed series")]);
  const onchange = acting((cursor, { target }) => {
    const index = target.value;
    target.value = "";
    cursor.moveToSeries(index);
  });
  return h(
    "div",
    { class: "row tight", role: "group", "aria-label": "The selected cells" },
    tool("Insert row", (cursor) => cursor.insertLine(), { "aria-keyshortcuts": "Alt+Enter" }),
    arrow("Move up", "↑", -1),
    arrow("Move down", "↓", 1),
    tool("Delete rows", (cursor) => cursor.deleteLines(), { "aria-disabled": !dataLines.length }),
    tool("No data", (cursor) => cursor.clear(), { "aria-keyshortcuts": "Delete" }),
    tool("Delete series", (cursor) => cursor.deleteSeries(), { "aria-disabled": !!series.spare }),
    select({ class: "small short", "aria-label": "Move to another series", value: "", onchange }, [["", "Move to…"], ...others]),
  );
}

function aboutTheCell(session, { row, series }) {
  const about = () => {
    if (row.measured != null) return `Printed, but its mark shows ${row.measured}.`;
    const told = { printed: "Printed in the chart.", corrected: "Typed by an editor." };
    return told[row.basis] ?? `Measured${row.uncertainty ? `, to ±${row.uncertainty}` : ""}.`;
  };
  const side = (name) => {
    const body = { panel: session.panel.id, series: series.name, side: name };
    return button(`${name} axis`, () => session.change("PUT", "/series/axis", body, { strict: true }), { class: "small" });
  };
  const twoAxes = !series.spare && session.layout?.plots.some((plot) => plot.second_vertical.ruler);
  return h(
    "div",
    { class: "row tight quiet" },
    h("span", { class: "grow" }, row ? about() : "Type, or paste from a spreadsheet."),
    twoAxes && ["Measure this series on the", side("left"), side("right")],
  );
}

function settings(session, cursor) {
  const { panel, figure } = session;
  const { sheet } = cursor;
  const set = (name, value, was = panel[name] ?? null, typed) =>
    session.changePanel({ [name]: value }, { seen: [[["panel", panel.id, name], was, value]], typed });
  const title = ([name, label]) => {
    const save = (text, was) => set(name, text.trim() || null, was, text);
    return field(label, savedField(session, `${panel.id}-${name}`, { value: panel[name], save, maxlength: 1000 }), name);
  };
  const axisTitles = Object.entries(TITLES).slice(1).filter(([name]) => panel.kind !== "pie" || panel[name] != null);
  const units = new Set(panel.rows.map((row) => row.unit ?? null));
  const saveUnit = (text) => {
    const own = new Cursor(session);
    own.sheet.columns.forEach(({ series }, c) => series && !series.spare && own.sheet.write(1, c, text));
    own.save(text);
  };
  const addColumn = ({ target }) => {
    const own = new Cursor(session);
    own.sheet.extra = [...own.sheet.extra, ...target.value.split(" ")];
    target.value = "";
    own.save();
  };
  const addPanel = () => {
    const id = newId();
    session.change("PATCH", "/table", { panels: { [id]: { kind: panel.kind, orientation: panel.orientation } } });
    showPanel(session, id);
  };
  const unused = Object.entries({ ...NAMES, ...NUMBERS }).filter(([name]) => ![...sheet.names, ...sheet.numbers].includes(name));
  const kinds = Object.entries(KINDS).filter(([kind]) => hasNumbers({ kind }));
  const choice = (label, name, value, choices) =>
    select({ class: "small", "aria-label": label, value, onchange: ({ target }) => set(name, target.value) }, choices);
  return [
    h(
      "div",
      { class: "titles" },
      title(Object.entries(TITLES)[0]),
      figure.subtitle != null && heading(session, "subtitle", "Subtitle"),
      axisTitles.map(title),
      units.size === 1 && field("Unit", savedField(session, `${panel.id}-unit`, { value: [...units][0], save: saveUnit })),
    ),
    h(
      "div",
      { class: "row tight" },
      choice("This table is drawn as", "kind", panel.kind, kinds),
      ["bar", "box", "pareto"].includes(panel.kind) && choice("Orientation", "orientation", panel.orientation ?? "vertical", WAYS),
      ["bar", "area"].includes(panel.kind) && checkbox("Stacked", !!panel.stacked, (stacked) => set("stacked", stacked, !stacked)),
      panel.kind === "bar" && checkbox("Histogram", !!panel.histogram, (chosen) => set("histogram", chosen, !chosen)),
      h("span", { class: "spacer" }),
      select({ class: "small", "aria-label": "Add a column", value: "", onchange: addColumn }, [["", "Add column…"], ...unused]),
      button("Add panel", addPanel, { class: "small" }),
      figure.charts.length > 1 && button("Delete panel", () => session.changePanel(null, { strict: true }), { class: "small" }),
    ),
  ];
}
