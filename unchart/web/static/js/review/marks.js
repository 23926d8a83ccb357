// What is drawn over the image: the table's marks, their tags, and the spots of the reasons.

import { h } from "../dom.js";
import { coloursOf, isLettered } from "./colours.js";
import { slicesOf } from "./slices.js";
import { middle, viewOf } from "./viewport.js";

const BARS = ["bar", "pareto"];
const POINTS = ["line", "area", "scatter"];
const MOST_TAGS = 60; // in view; zooming in shows those of a denser chart
const SMALL_SPOT = 0.15; // of the image; a larger one points at nothing, and shows only when asked for
const TAG_SIZE = 12; // pixels of the screen, as are the two below
const DOT = 4.5;
const GRIP = 5;
const SLICE_DOT = 0.94; // of a pie's radius
const SLICE_TAGS = [[0.78], [0.78, 0.25], [0.78, 0.75], [0.6], [1.12], [0.45]]; // of the radius, and of the arc

export const reasonId = (index) => `reason-${index}`;
export const isBars = (panel) => BARS.includes(panel.kind);
export const isPlaceable = (panel) => isBars(panel) || POINTS.includes(panel.kind);
/** 0 where values grow along the horizontal axis, and 1 along the vertical one. */
export const alongOf = (panel) => Number(!isBars(panel) || panel.orientation !== "horizontal");

export function rectangle([left, top, right, bottom], margin, properties) {
  const size = { width: right - left + 2 * margin, height: bottom - top + 2 * margin };
  return h("rect", { x: left - margin, y: top - margin, ...size, ...properties });
}

/** Which of a bar's box's four sides is its tip. */
export const tipOf = (panel, row) => (alongOf(panel) ? (row.value < 0 ? 3 : 1) : row.value < 0 ? 0 : 2);

export const sideOf = (box, side) => box.with((side + 2) % 4, box[side]);

export function marks(session, unit, chosen) {
  return session.figure.charts.map((panel) => {
    const bySeries = Map.groupBy(panel.rows, (row) => row.series ?? null);
    const colour = coloursOf(session, panel);
    const slices = slicesOf(session.layout, panel);
    const series = [...bySeries].map(([name, all]) => {
      const rows = all.filter((row) => row.box);
      const points = rows.map((row) => middle(row.box)).join(" ");
      const joined = ["line", "area"].includes(panel.kind) && h("polyline", { points });
      const radius = unit * (rows.length > MOST_TAGS ? DOT / 2 : DOT);
      const drawn = rows.map((row) => mark(panel, row, unit, radius, row.id === chosen, slices.get(row.id)));
      return h("g", { color: colour(name) }, joined, drawn);
    });
    return h("g", { class: `marks ${panel.id === session.panel.id ? "" : "aside"}` }, series);
  });
}

function mark(panel, row, unit, radius, chosen, slice) {
  const [cx, cy] = slice?.(SLICE_DOT) ?? middle(row.box);
  const own = { "data-row": row.id, class: chosen ? "mark chosen" : "mark" };
  if (isBars(panel)) {
    const grip = (side) => rectangle(sideOf(row.box, side), GRIP * unit, { class: `grip along-${alongOf(panel)}` });
    const tip = tipOf(panel, row);
    const [x1, y1, x2, y2] = sideOf(row.box, tip);
    const foot = !panel.stacked && grip((tip + 2) % 4);
    return h("g", own, rectangle(row.box, 0, { class: "body" }), h("line", { x1, y1, x2, y2 }), foot, grip(tip));
  }
  const dot = h("circle", { class: "dot", cx, cy, r: radius * (chosen ? 1.5 : 1) });
  if (isPlaceable(panel)) return h("g", own, dot, h("circle", { class: "grip", cx, cy, r: radius + 3 * unit }));
  return h("g", own, ["box", "heatmap"].includes(panel.kind) || (chosen && !slice) ? rectangle(row.box, 0, { class: "body" }) : dot);
}

/** Each goes to the first place beside its mark that covers no text and no other tag, or nowhere. */
export function tags(session, unit, chosen) {
  const [left, top, width, height] = viewOf(session);
  const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
  const { panel } = session;
  const seen = panel.rows.filter(({ box }) => box && overlap(box, [left, top, left + width, top + height]));
  const wanted = seen.filter(({ id }) => id === chosen || seen.length <= MOST_TAGS);
  const taken = session.layout.texts.map(({ box }) => box.map((side, index) => side + (index < 2 ? -2 : 2) * unit));
  const size = TAG_SIZE * unit;
  const slices = slicesOf(session.layout, panel);
  return wanted.toSorted((a, b) => (b.id === chosen) - (a.id === chosen)).map((row) => {
    const text = String(row.value);
    const [across, down] = [size * (0.3 * text.length + 0.35), 0.68 * size];
    const slice = slices.get(row.id);
    const places = slice ? SLICE_TAGS.map((place) => slice(...place)) : placesFor(panel, row, across + 7 * unit, down + 7 * unit);
    const boxes = places.map(([x, y]) => [x - across, y - down, x + across, y + down]);
    const inside = ([l, t, r, b]) => l >= 0 && t >= 0 && r <= session.layout.width && b <= session.layout.height;
    const free = boxes.find((box) => inside(box) && !taken.some((other) => overlap(box, other)) && !isLettered(session, box));
    if (!free) return null;
    taken.push(free);
    const [x, y] = middle(free);
    const look = row.id === chosen ? "tag chosen" : "tag";
    return h("g", { class: look }, rectangle(free, 0, { rx: size / 4 }), h("text", { x, y, "font-size": size }, text));
  });
}

function placesFor(panel, row, across, down) {
  const [x, y] = middle(isBars(panel) && !panel.stacked ? sideOf(row.box, tipOf(panel, row)) : row.box);
  const [upright, lying] = [[[x, y - down], [x, y + down], [x, y + 3 * down]], [[x + across, y], [x - across, y]]];
  const beside = alongOf(panel) ? [...upright, ...lying] : [...lying, [x - 3 * across, y], ...upright];
  return (isBars(panel) && panel.stacked) || !isPlaceable(panel) ? [[x, y], ...beside] : beside;
}

export function spots(session, unit) {
  const { width, height } = session.layout;
  return session.figure.reasons.map(({ spot }, index) => {
    const lit = session.lit === reasonId(index);
    const small = spot && (spot[2] - spot[0]) * (spot[3] - spot[1]) < SMALL_SPOT * width * height;
    const shown = spot && (lit || (small && !session.figure.approved));
    return shown && rectangle(spot, 6 * unit, { class: lit ? "spot chosen" : "spot", rx: 6 * unit });
  });
}
