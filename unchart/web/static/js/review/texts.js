// The texts found in the image. A change to one measures the chart again.

import { field, h, select } from "../dom.js";
import { draftInput, form, sheet, sheetRow } from "./controls.js";
import { parseNumber, requireUnmoved } from "./session.js";

export const ROLES = {
  title: "Title",
  axis_title: "Axis title",
  x_tick: "Horizontal tick",
  y_tick: "Vertical tick",
  group_label: "Group label",
  legend_entry: "Legend entry",
  series_label: "Series name",
  slice_label: "Slice label",
  value_label: "Printed value",
  other: "Other",
};
export const SIDES = ["Left", "Top", "Right", "Bottom"];
export const MEASURED = { measures: true, news: "Measured again." };
const DOUBTFUL = 0.9;

export const textId = (index) => `text-${index}`;

export function texts(session) {
  const all = session.layout.texts;
  const roles = Object.keys(ROLES);
  // The order is that of the first sight, so that a row does not run away when its role changes.
  if (session.textOrder?.length !== all.length) {
    session.textOrder = [...all.keys()].sort(
      (a, b) => roles.indexOf(all[a].role) - roles.indexOf(all[b].role) || a - b,
    );
  }
  const rows = session.textOrder.map((index, place) => line(session, index, `text ${place + 1}`));
  return [
    rows.length > 0 && sheet("Texts", [["Text"], ["Role"], ["Note"]], rows),
    newText(session),
  ];
}

function line(session, index, name) {
  const { length, [index]: text } = session.layout.texts;
  const check = () => requireUnmoved(session.layout.texts.length === length);
  const change = (key) => ({ target: { value } }) => {
    const body = () => (check(), { [key]: value });
    const typed = key === "text" ? value : undefined;
    return session.change("PATCH", `/texts/${index}`, { ...MEASURED, body, typed });
  };
  const role = { "aria-label": `Role of ${name}`, value: text.role, onchange: change("role") };
  const words = { "aria-label": `Words of ${name}`, value: text.text, onchange: change("text") };
  const cells = [
    h("td", null, h("input", words)),
    h("td", null, select(role, Object.entries(ROLES))),
    h("td", { class: "quiet" }, text.edited ? "corrected" : text.confidence < DOUBTFUL && "doubtful"),
  ];
  const remove = () => session.change("DELETE", `/texts/${index}`, { ...MEASURED, body: check });
  return sheetRow(session, textId(index), name, cells, remove);
}

function newText(session) {
  const draft = (session.draft.text ??= { role: "y_tick" });
  const add = async (sent) => {
    const { text, role, ...box } = draft;
    const body = () => ({ text, role, box: SIDES.map((side) => parseNumber(box[side])) });
    if (!(await session.change("POST", "/texts", { ...MEASURED, body }))) return;
    session.draft.text = { role };
    sent.reset();
    session.redraw();
  };
  const onchange = ({ target }) => (draft.role = target.value);
  const sides = SIDES.map((side) =>
    field(side, draftInput(draft, side, { required: true, onchange: session.redraw }), "narrow"),
  );
  const fields = form(
    add,
    h("p", { class: "quiet" }, "Drag a box around it in the image, click two corners, or type its pixels."),
    h(
      "div",
      { class: "row" },
      field("Words", draftInput(draft, "text", { id: "new-text", required: true }), "grow"),
      field("Role", select({ value: draft.role, onchange }, Object.entries(ROLES))),
    ),
    h("div", { class: "row" }, sides, h("button", null, "Add and measure")),
  );
  return h("details", { id: "add-text" }, h("summary", null, "Add a text that was missed"), fields);
}
