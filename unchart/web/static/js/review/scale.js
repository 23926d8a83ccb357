// The tool that shows an axis's scale, and sets it by two points with their values.

import { field, h, select } from "../dom.js";
import { DraftForm, button, checkbox } from "./controls.js";
import { alongOf } from "./marks.js";
import { parseNumber } from "./numbers.js";
import { hasTable } from "./table.js";
import { middle, plotAt } from "./viewport.js";

const AXES = [
  ["vertical", "Vertical axis"],
  ["horizontal", "Horizontal axis"],
];
const POINTS = ["First point", "Second point"];
const WITHOUT_AXES = ["pie", "radar", "heatmap"];
const UNSENT = "Press “Set the scale”, or cancel it, first.";

function plotOf({ layout, panel, figure }) {
  const box = panel.rows.find((row) => row.box)?.box;
  return box ? plotAt(layout, middle(box)) : (layout.plots[figure.charts.indexOf(panel)] ?? layout.plots[0]);
}

/** The points start where the present scale has its ends, which often leaves only values to type. */
function formOf(session) {
  const axis = session.work.axis ?? (alongOf(session.panel) ? "vertical" : "horizontal");
  const plot = plotOf(session);
  const { ends = [], ticks = [], ruler } = plot?.[axis] ?? {};
  const upright = axis === "vertical";
  const beside = ({ position }) => (upright ? { x: plot.box[0], y: position } : { x: position, y: plot.box[3] });
  const outer = ticks.length > 1 ? [ticks.at(upright ? -1 : 0), ticks.at(upright ? 0 : -1)].map(beside) : [];
  const fresh = { placing: 0, logarithmic: !!ruler?.logarithmic };
  for (const [index, { x, y, value }] of (ends.length ? ends : outer).entries()) {
    Object.assign(fresh, { [`x${index}`]: +x.toFixed(1), [`y${index}`]: +y.toFixed(1), [`value${index}`]: value });
  }
  return { axis, plot, form: new DraftForm(session, "scale", fresh, UNSENT) };
}

function place(session, index, [x, y]) {
  formOf(session).form.set({ [`x${index}`]: x, [`y${index}`]: y, placing: 1 - index });
  const input = document.getElementById(`scale-value${index}`);
  input.focus();
  input.select();
}

function guide({ layout }, axis, [x, y], unit, label, properties) {
  const ends = axis === "vertical" ? { x1: 0, x2: layout.width, y1: y, y2: y } : { x1: x, x2: x, y1: 0, y2: layout.height };
  const words = h("text", { x: x + 10 * unit, y: y - 8 * unit, "font-size": 13 * unit }, label);
  const knob = h("circle", { cx: x, cy: y, r: 5 * unit });
  return h("g", { class: "guide", ...properties }, h("line", ends), h("line", { ...ends, class: "grip" }), knob, words);
}

export const scaleTool = {
  label: "Scale",
  precise: true,
  fits: (session) => hasTable(session.figure) && !WITHOUT_AXES.includes(session.panel.kind),
  help: () => "Click two places on the axis, or drag the guides, and give their values.",
  click: (session, point) => place(session, formOf(session).form.values.placing, point),
  grab(session, _, target) {
    const index = target.closest("[data-point]")?.dataset.point;
    const ghost = (point, unit) => guide(session, formOf(session).axis, point, unit, "");
    return index && { ghost, drop: (point) => place(session, Number(index), point) };
  },
  layer(session, unit) {
    const { axis, form: { values } } = formOf(session);
    return POINTS.map((name, index) => {
      const point = [parseFloat(values[`x${index}`]), parseFloat(values[`y${index}`])];
      const label = String(values[`value${index}`] ?? "") || name;
      return point.every(Number.isFinite) && guide(session, axis, point, unit, label, { "data-point": index });
    });
  },
  card(session) {
    const { axis, plot, form } = formOf(session);
    const { ends = [], by_hand: byHand } = plot?.[axis] ?? {};
    const more = { strict: true, measures: true };
    const send = (values) => {
      const point = (_, index) => Object.fromEntries(["x", "y", "value"].map((name) => [name, parseNumber(values[name + index])]));
      return session.change("PUT", `/axes/${axis}`, { points: POINTS.map(point), logarithmic: values.logarithmic }, more);
    };
    const remove = () => {
      const [x, y] = middle(plot.box);
      form.drop();
      return session.change("DELETE", `/axes/${axis}`, undefined, { ...more, query: { x, y } });
    };
    const onchange = ({ target }) => {
      session.work.axis = target.value;
      form.drop();
    };
    const range = ends.map(({ value }) => value).join(" to ");
    const state = ends.length ? `${byHand ? "Set by hand" : "Read from its labels"}: ${range}.` : "No scale could be read.";
    const point = (name, index) =>
      h(
        "fieldset",
        { class: "row" },
        h("legend", null, name),
        field("Value", form.input(`value${index}`), "narrow"),
        field("Pixels across", form.input(`x${index}`), "narrow"),
        field("Pixels down", form.input(`y${index}`), "narrow"),
      );
    return form.draw(
      send,
      "Set the scale",
      h(
        "div",
        { class: "row" },
        select({ class: "small", "aria-label": "Axis", value: axis, onchange }, AXES),
        h("p", { id: "scale-state", class: "quiet grow" }, state),
        byHand && button("Remove it", remove, { class: "small" }),
        checkbox("Logarithmic", form.values.logarithmic, (logarithmic) => form.set({ logarithmic })),
      ),
      h("div", { class: "pair" }, POINTS.map(point)),
    );
  },
};
