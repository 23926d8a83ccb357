// The tool for the texts found in the image. A change to one measures the chart again.

import { field, h, select } from "../dom.js";
import { DraftForm, button, savedField } from "./controls.js";
import { rectangle } from "./marks.js";
import { parseNumber } from "./numbers.js";
import { boxBetween, middle, plotAt } from "./viewport.js";

const ROLES = {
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
const SIDES = ["Left", "Top", "Right", "Bottom"];
const DOUBTFUL = 0.9;

/** A text is known by its box, which no fix moves. */
const textId = ({ box }) => `text-${box.join("-")}`;
const formOf = (session) => new DraftForm(session, "text", { role: "other" }, "Add the new text, or cancel it, first.");

function light(session, id) {
  if (session.lit === id) return;
  session.lit = id;
  session.redraw();
}

function likelyRole({ layout }, box) {
  const [x, y] = middle(box);
  const [left, top, , bottom] = plotAt(layout, [x, y])?.box ?? [];
  return y > bottom ? "x_tick" : x < left ? "y_tick" : y < top ? "title" : "value_label";
}

export const textsTool = {
  label: "Texts",
  fits: ({ figure }) => figure.kind !== "other" && !figure.words_only,
  help: () => "Click a text to correct it, or drag a box around one that was missed.",
  click(_, __, target) {
    const input = document.getElementById(target.dataset.text);
    input?.focus();
    input?.select();
  },
  grab: (session, start) => ({
    ghost: (point) => rectangle(boxBetween(start, point), 0, { class: "region" }),
    drop(point) {
      const box = boxBetween(start, point);
      formOf(session).set({ ...Object.fromEntries(SIDES.map((side, index) => [side, box[index]])), role: likelyRole(session, box) });
      document.getElementById("text-words").focus();
    },
  }),
  layer(session, unit) {
    const drawn = SIDES.map((side) => parseFloat(formOf(session).values[side]));
    const outline = (text) => {
      const look = ["text", session.lit === textId(text) && "chosen", isDoubtful(text) && "doubtful"];
      return rectangle(text.box, 3 * unit, { class: look.filter(Boolean).join(" "), "data-text": textId(text) });
    };
    return [session.layout.texts.map(outline), drawn[2] >= drawn[0] && drawn[3] >= drawn[1] && rectangle(drawn, 0, { class: "region" })];
  },
  card(session) {
    const inOrder = session.layout.texts.toSorted((a, b) => a.box[3] - b.box[3] || a.box[0] - b.box[0]);
    const lines = inOrder.map((text, index) => line(session, text, `text ${index + 1}`));
    return [h("ul", { class: "plain texts", "aria-label": "Texts" }, lines), newText(session)];
  },
};

const isDoubtful = (text) => !text.edited && text.confidence < DOUBTFUL;

function line(session, text, name) {
  const id = textId(text);
  const change = (method, body, typed) =>
    session.change(method, "/texts/", body, { textBox: text.box, strict: true, measures: true, typed });
  const onfocus = () => light(session, id);
  const save = (typed) => change("PATCH", { text: typed }, typed);
  const onchange = ({ target }) => change("PATCH", { role: target.value });
  const remove = async () => {
    await change("DELETE");
    if (document.activeElement === document.body) document.getElementById("stage").focus();
  };
  return h(
    "li",
    { id: `line-${id}`, class: session.lit === id && "chosen" },
    savedField(session, id, { value: text.text, save, onfocus, "aria-label": `Words of ${name}` }),
    select({ "aria-label": `Role of ${name}`, value: text.role, onchange, onfocus }, Object.entries(ROLES)),
    h("span", { class: "quiet" }, text.edited ? "corrected" : isDoubtful(text) && "doubtful"),
    button("×", remove, { class: "remove", "aria-label": `Delete ${name}`, onfocus }),
  );
}

function newText(session) {
  const form = formOf(session);
  const send = ({ words, role, ...box }) => {
    const body = { text: words, role, box: SIDES.map((side) => parseNumber(box[side])) };
    return session.change("POST", "/texts", body, { strict: true, measures: true });
  };
  const onchange = ({ target }) => form.set({ role: target.value });
  const fields = form.draw(
    send,
    "Add and measure",
    h(
      "div",
      { class: "row" },
      field("Words", form.input("words"), "grow"),
      field("Role", select({ value: form.values.role, onchange }, Object.entries(ROLES))),
    ),
    h("div", { class: "row" }, SIDES.map((side) => field(side, form.input(side), "narrow"))),
  );
  return h("details", { id: "add-text", open: !!session.work.drafts.text }, h("summary", null, "Add a text that was missed"), fields);
}
