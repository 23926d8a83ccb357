// What a click and a drag on the image do. Each has a form too, for those who type positions.
//
// A tool may have `layer`, what it draws on the image; `options`, its controls above it; `card`,
// its part beside it; `click`; and `grab`, which takes over a drag that would otherwise pan.

import { field, h, select } from "../dom.js";
import { DraftForm, button } from "./controls.js";
import { Cursor } from "./cursor.js";
import { finishTyping, focusGrid } from "./grid.js";
import { alongOf, isBars, isPlaceable, rectangle, sideOf, tipOf } from "./marks.js";
import { parseNumber } from "./numbers.js";
import { scaleTool } from "./scale.js";
import { unusedName } from "./sheet.js";
import { hasTable, showPanel } from "./table.js";
import { textsTool } from "./texts.js";
import { boxBetween, middle, plotAt } from "./viewport.js";

const [WHICHEVER, NEW] = ["whichever", "new"];
const SIDES = ["Left", "Top", "Right", "Bottom"];

const canPlace = (session) => hasTable(session.figure) && isPlaceable(session.panel);

function ownerOf(session, target) {
  const id = target.closest("[data-row]")?.dataset.row;
  const panel = session.figure.charts.find(({ rows }) => rows.some((row) => row.id === id));
  return panel && { panel, row: panel.rows.find((row) => row.id === id) };
}

function choose(session, { panel, row }) {
  showPanel(session, panel.id);
  if (finishTyping(session)) new Cursor(session).goToRow(row.id);
  focusGrid();
}

function moveMark(session, row, [x, y], start) {
  const body = { x, y, start: start && { x: start[0], y: start[1] } };
  return session.change("PUT", `/marks/${row.id}`, body, { seen: [[["row", row.id, "value"], row.value]] });
}

const moveTool = {
  label: "Move",
  fits: () => true,
  help: (session) =>
    canPlace(session) ? "Drag a point or a bar's end to move it. Drag elsewhere to pan, and scroll to zoom." : "Scroll to zoom, and drag to pan.",
  click(session, _, target) {
    const owner = ownerOf(session, target);
    if (owner) choose(session, owner);
  },
  grab(session, start, target) {
    const owner = target.matches(".grip") && ownerOf(session, target);
    if (!owner) return null;
    const { panel, row } = owner;
    choose(session, owner);
    const sideways = panel.kind === "scatter" || (row.x != null && !row.label);
    const along = alongOf(panel);
    const ghost = ([x, y], unit) => {
      if (!isBars(panel)) return h("circle", { class: "ghost", cx: sideways ? x : middle(row.box)[0], cy: y, r: 6 * unit });
      return rectangle(row.box.with(along, [x, y][along]).with(along + 2, [x, y][along]), unit / 2, { class: "ghost" });
    };
    return { ghost, drop: (point) => moveMark(session, row, point, start) };
  },
  form(session) {
    const row = canPlace(session) && new Cursor(session).row;
    if (!row) return canPlace(session) && h("p", { class: "quiet" }, "Choose a value in the table first.");
    const at = row.box && middle(isBars(session.panel) ? sideOf(row.box, tipOf(session.panel, row)) : row.box);
    return positionForm(session, "Move the chosen mark", at, (point) => moveMark(session, row, point));
  },
};

/** The panel on show, unless the point lies in another one's plot. */
function panelAt(session, point) {
  const there = ({ rows }) => {
    const box = rows.find((row) => row.box)?.box;
    return box && plotAt(session.layout, middle(box)) === plotAt(session.layout, point);
  };
  const stays = there(session.panel) || !session.panel.rows.length;
  if (!stays) showPanel(session, (session.figure.charts.filter(isPlaceable).find(there) ?? session.panel).id);
  return session.panel.id;
}

function seriesChoice(session, label, value, onchange, first = []) {
  const { series } = new Cursor(session).sheet;
  const named = series.filter(({ spare }) => !spare).map(({ name }, index) => [index, name ?? "the unnamed series"]);
  const choices = [...first, ...named, [NEW, "a new series"]];
  return h("label", { class: "row tight" }, label, select({ class: "small", value, onchange }, choices));
}

function seriesName(session, choice) {
  const names = new Cursor(session).sheet.series.filter(({ spare }) => !spare).map(({ name }) => name);
  return choice in names ? names[choice] : names.length ? unusedName(names) : null;
}

const chosenSeries = ({ sheet, series }) => (series.spare ? NEW : sheet.series.indexOf(series));

const addTool = {
  label: "Add",
  fits: canPlace,
  precise: true,
  help: () => "Click a point, or the end of a bar, that the table lacks.",
  options(session) {
    const cursor = new Cursor(session);
    const onchange = ({ target }) => {
      const series = cursor.sheet.series[target.value] ?? cursor.sheet.series.at(-1);
      if (finishTyping(session)) cursor.go(cursor.l, cursor.sheet.columns.findIndex((column) => column.series === series));
    };
    return seriesChoice(session, "to", chosenSeries(cursor), onchange);
  },
  click(session, [x, y]) {
    const panel = panelAt(session, [x, y]);
    const cursor = new Cursor(session);
    const series = seriesName(session, chosenSeries(cursor));
    if (cursor.series.spare && series) {
      cursor.sheet.write(0, cursor.c, series); // so that the next click goes to it too
      cursor.save();
    }
    return session.change("POST", "/marks", { panel, series, x, y });
  },
  form: (session) => positionForm(session, "Add a mark", null, (point) => addTool.click(session, point)),
};

const findTool = {
  label: "Find series",
  fits: canPlace,
  precise: true,
  help: ({ work }) =>
    work.region
      ? "Now click the series inside the region."
      : "Click a line, a point or a bar, and all that looks like it is found. To limit the search, drag a region first.",
  options(session) {
    const onchange = ({ target }) => session.show({ finding: target.value });
    return [
      seriesChoice(session, "as", session.work.finding ?? WHICHEVER, onchange, [[WHICHEVER, "whichever it is"]]),
      session.work.region && button("Drop the region", () => session.show({ region: null }), { class: "small" }),
    ];
  },
  layer: ({ work }) => work.region && rectangle(work.region, 0, { class: "region" }),
  click(session, [x, y]) {
    const { finding = WHICHEVER, region } = session.work;
    const body = { panel: panelAt(session, [x, y]), x, y, region };
    if (finding !== WHICHEVER) body.series = seriesName(session, finding);
    return session.change("POST", "/series", body, { strict: true });
  },
  grab: (session, start) => ({
    ghost: (point) => rectangle(boxBetween(start, point), 0, { class: "region" }),
    drop: (point) => session.show({ region: boxBetween(start, point) }),
  }),
  form: (session) => positionForm(session, "Find", null, (point) => findTool.click(session, point), SIDES),
};

function positionForm(session, label, at, act, sides = []) {
  const [x, y] = at ?? [];
  const form = new DraftForm(session, "position", { x, y }, "Send or cancel the typed position first.");
  const send = (values) => {
    if (sides.some((side) => values[side])) session.work.region = sides.map((side) => parseNumber(values[side]));
    return act([parseNumber(values.x), parseNumber(values.y)]);
  };
  return form.draw(
    send,
    label,
    h(
      "div",
      { class: "row" },
      field("Pixels across", form.input("x"), "narrow"),
      field("Pixels down", form.input("y"), "narrow"),
      sides.map((side) => field(`Region: ${side.toLowerCase()}`, form.input(side, { required: false }), "narrow")),
    ),
  );
}

export const TOOLS = { move: moveTool, add: addTool, find: findTool, scale: scaleTool, texts: textsTool };

export function toolOf(session) {
  const tool = TOOLS[session.work.tool];
  return session.layout && tool.fits(session) ? tool : moveTool;
}
