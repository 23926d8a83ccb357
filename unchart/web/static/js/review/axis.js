// Two points with their values, which set an axis's scale.

import { field, h, select } from "../dom.js";
import { draftInput, form } from "./controls.js";
import { parseNumber } from "./session.js";
import { MEASURED } from "./texts.js";

const AXES = [
  ["vertical", "Vertical"],
  ["horizontal", "Horizontal"],
];
const NAMES = ["First point", "Second point"];

/** The points start at the axis's outermost labels, which often leaves only values to type. */
function freshDraft(layout, axis) {
  const upright = axis === "vertical";
  const ticks = layout.texts
    .filter((text) => text.role === (upright ? "y_tick" : "x_tick"))
    .map(({ box }) => ({ x: (box[0] + box[2]) / 2, y: (box[1] + box[3]) / 2 }))
    .sort((a, b) => (upright ? b.y - a.y : a.x - b.x));
  const points = ticks.length > 1 ? [ticks[0], ticks.at(-1)] : [{}, {}];
  return { axis, points, placing: 0, logarithmic: false };
}

export function axisDraft(session) {
  const sideways = session.figure.charts[0]?.orientation === "horizontal";
  return (session.draft.axis ??= freshDraft(session.layout, sideways ? "horizontal" : "vertical"));
}

export function placePoint(session, x, y) {
  const draft = axisDraft(session);
  const index = draft.placing;
  Object.assign(draft.points[index], { x, y });
  draft.placing = 1 - index;
  session.redraw();
  document.getElementById(`point-${index}`).focus({ preventScroll: true });
}

export function axis(session) {
  const draft = axisDraft(session);
  const measure = async () => {
    const points = structuredClone(draft.points);
    const numbers = ({ x, y, value }) => ({ x: parseNumber(x), y: parseNumber(y), value: parseNumber(value) });
    const body = () => ({ points: points.map(numbers), logarithmic: draft.logarithmic });
    await session.change("PUT", `/axes/${draft.axis}`, { ...MEASURED, body });
  };
  const choose = ({ target }) => {
    session.draft.axis = freshDraft(session.layout, target.value);
    session.redraw();
  };
  const onchange = ({ target }) => (draft.logarithmic = target.checked);
  return form(
    measure,
    h("p", { class: "quiet" }, "Click two places on the axis, or type their pixels, and give their values."),
    draft.points.map((_, index) => point(session, draft, index)),
    h(
      "div",
      { class: "row level" },
      select({ "aria-label": "Axis", value: draft.axis, onchange: choose }, AXES),
      h(
        "label",
        { class: "row grow" },
        h("input", { type: "checkbox", checked: draft.logarithmic, onchange }),
        "Logarithmic",
      ),
      h("button", null, "Measure again"),
    ),
  );
}

function point(session, draft, index) {
  const input = (name, more) =>
    draftInput(draft.points[index], name, { required: true, onchange: session.redraw, ...more });
  const onclick = () => {
    draft.placing = index;
    session.redraw();
  };
  return h(
    "fieldset",
    { class: "row" },
    h("legend", null, NAMES[index]),
    field("Value", input("value", { id: `point-${index}` }), "narrow"),
    field("Pixels across", input("x"), "narrow"),
    field("Pixels down", input("y"), "narrow"),
    h("button", { type: "button", "aria-pressed": draft.placing === index, onclick }, "Place by click"),
  );
}
