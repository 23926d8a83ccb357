// The image, with what was read drawn over it. All that a pointer does here, the forms do too.

import { apiAddress } from "../api.js";
import { h } from "../dom.js";
import { axisDraft, placePoint } from "./axis.js";
import { rowId } from "./table.js";
import { ROLES, SIDES, textId } from "./texts.js";

const LETTERS_ACROSS = 52; // sets the size of labels, as a share of the image
const MAX_LABELLED = 24; // marks; more labels would hide the chart

export const reasonId = (index) => `reason-${index}`;

export function stage(session) {
  const { figure, layout } = session;
  if (!figure.kind) return h("p", { class: "note bad" }, figure.error);
  const alt = figure.alt_text.once_approved ?? figure.present_alt_text ?? "Not yet described";
  const size = layout && { width: layout.width, height: layout.height };
  return h(
    "div",
    { class: "stage" },
    h("img", { src: apiAddress(`images/${figure.image_hash}`), alt, ...size }),
    layout && overlay(session),
  );
}

function overlay(session) {
  const { layout, tab } = session;
  const unit = Math.max(layout.width, layout.height) / LETTERS_ACROSS;
  const pen = { session, unit };
  const onclick = (event) => placePoint(session, ...pointOf(event, layout));
  const tools = { table: {}, texts: boxDrawing(session, unit), axis: { onclick } };
  const viewBox = `0 0 ${layout.width} ${layout.height}`;
  return h(
    "svg",
    { viewBox, "aria-hidden": true, class: tab !== "table" && "placing", ...tools[tab] },
    h("g", null, spots(pen)),
    h("g", null, { table: marks, texts: textBoxes, axis: pins }[tab](pen)),
    h("g", null, valueLabels(pen)),
  );
}

function rectangle([left, top, right, bottom], margin, properties) {
  const size = { width: right - left + 2 * margin, height: bottom - top + 2 * margin };
  return h("rect", { x: left - margin, y: top - margin, ...size, ...properties });
}

const area = ([left, top, right, bottom]) => (right - left) * (bottom - top);

function rowsOf(figure) {
  const all = figure.charts.flatMap((chart, panel) =>
    chart.rows.map((row, index) => ({ ...row, id: rowId(panel, index) })),
  );
  return all.filter((row) => row.box);
}

/** A box that moves the focus to its row's input. */
function linkedBox({ session }, id, box, margin, input) {
  const onclick = () => {
    session.show({ chosen: id });
    const control = document.getElementById(id).querySelector(input);
    control.focus();
    control.select();
  };
  const look = session.chosen === id ? "box chosen" : "box";
  return rectangle(box, margin, { class: look, "data-for": id, onclick });
}

/** Small marks lie on top, and tiny ones are drawn large enough to hit. */
function marks(pen) {
  const rows = rowsOf(pen.session.figure).sort((a, b) => area(b.box) - area(a.box));
  return rows.map(({ id, box }) => {
    const margin = Math.max(0, 0.7 * pen.unit - Math.min(box[2] - box[0], box[3] - box[1])) / 2;
    return linkedBox(pen, id, box, margin, "[aria-label^=Value]");
  });
}

/** These show in every tab, so that a fix to a text or an axis is seen to mend the values. */
function valueLabels(pen) {
  const { figure, chosen } = pen.session;
  const rows = rowsOf(figure);
  const lit = rows.find((row) => row.id === chosen);
  const middle = ({ box }) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
  const label = (row, text, look) => {
    const [x, y] = middle(row);
    const above = look || row.box[3] - row.box[1] < 1.5 * pen.unit;
    return chip(pen, text, x, above ? row.box[1] - 1.2 * pen.unit : y, look);
  };
  const name = lit && [lit.series, lit.label ?? lit.date ?? lit.x].filter((part) => part != null);
  return [
    rows.length <= MAX_LABELLED && rows.map((row) => row !== lit && label(row, String(row.value), "")),
    lit && label(lit, [name.join(", "), lit.value].filter((part) => part !== "").join(": "), "chosen"),
  ];
}

function chip({ session, unit }, text, x, y, look) {
  const { width, height } = session.layout;
  const size = look ? unit : 0.85 * unit;
  const half = size * (0.29 * text.length + 0.5);
  [x, y] = [Math.max(half, Math.min(x, width - half)), Math.max(size, Math.min(y, height - size))];
  return h(
    "g",
    { class: `chip ${look}` },
    rectangle([x - half, y - 0.75 * size, x + half, y + 0.75 * size], 0, { rx: 0.3 * size }),
    h("text", { x, y, "font-size": size }, text),
  );
}

function spots({ session, unit }) {
  return session.figure.reasons.map(({ spot }, index) => {
    const lit = session.chosen === reasonId(index);
    const look = lit ? "spot chosen" : "spot";
    return spot && (lit || !session.figure.approved) && rectangle(spot, unit / 2, { class: look, rx: unit / 3 });
  });
}

function textBoxes(pen) {
  const { layout, chosen, draft } = pen.session;
  const lit = layout.texts.find((_, index) => textId(index) === chosen);
  const drawn = SIDES.map((side) => parseFloat(draft.text?.[side]));
  return [
    layout.texts.map(({ box }, index) => linkedBox(pen, textId(index), box, pen.unit / 5, "input")),
    drawn[2] >= drawn[0] && drawn[3] >= drawn[1] && rectangle(drawn, 1, { class: "spot chosen" }),
    lit && chip(pen, ROLES[lit.role], (lit.box[0] + lit.box[2]) / 2, lit.box[1] - 1.3 * pen.unit, "chosen"),
  ];
}

function pins(pen) {
  const { width, height } = pen.session.layout;
  const { axis, points } = axisDraft(pen.session);
  return points.map((point, index) => {
    const [x, y] = [parseFloat(point.x), parseFloat(point.y)];
    const ends = axis === "vertical" ? { x1: 0, x2: width, y1: y, y2: y } : { x1: x, x2: x, y1: 0, y2: height };
    return (
      Number.isFinite(x + y) && [
        h("line", { class: "guide", ...ends }),
        chip(pen, ["First", "Second"][index], x + 4 * pen.unit, y - 1.2 * pen.unit, "chosen"),
        h("circle", { class: "guide", cx: x, cy: y, r: pen.unit / 4 }),
      ]
    );
  });
}

/** Where an event is, in pixels of the image. */
function pointOf(event, { width, height }) {
  const toImage = event.currentTarget.getScreenCTM().inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toImage);
  const within = (value, most) => Math.round(10 * Math.max(0, Math.min(value, most))) / 10;
  return [within(x, width), within(y, height)];
}

/** A new text's box is dragged, or has two corners clicked. */
function boxDrawing(session, unit) {
  const stretch = (event) => {
    const [[x, y], [u, v]] = [session.corner, pointOf(event, session.layout)];
    const box = [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];
    SIDES.forEach((side, index) => (session.draft.text[side] = box[index]));
    session.redraw();
    return Math.hypot(x - u, y - v);
  };
  return {
    onpointerdown(event) {
      if (!event.target.matches(".box")) session.corner ??= pointOf(event, session.layout);
    },
    onpointermove: (event) => session.corner && stretch(event),
    onpointerup(event) {
      if (!session.corner || stretch(event) < unit / 2) return;
      session.corner = null;
      document.getElementById("add-text").open = true;
      document.getElementById("new-text").focus();
    },
  };
}
