// Where a pie's slices lie. Rows have only boxes, and the middle of one may be in the hole or next door.

import { middle, plotAt } from "./viewport.js";

const DEGREES = Array.from({ length: 360 }, (_, degree) => degree);
const SLACK = 0.015; // of the radius, by which the plot's edge may miss the pie's rim
const MISSING = 0.08; // of the radius; rim that is further from every box is that of a slice with no row

const area = ([left, top, right, bottom]) => (right - left) * (bottom - top);
const gap = ([left, top, right, bottom], [x, y]) => Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));

/**
 * By row id, a function that gives the point at a share of the radius and a share of the slice's arc.
 * Each degree of the rim belongs to the nearest box or, of several that hold it, to the smallest.
 */
export function slicesOf(layout, panel) {
  const rows = panel.rows.filter(({ box }) => box).toSorted((a, b) => area(a.box) - area(b.box));
  const disc = panel.kind === "pie" && rows.length && plotAt(layout, middle(rows.at(-1).box))?.box;
  if (!disc) return new Map();
  const [x, y] = middle(disc);
  const [across, down] = [disc[2] - x, disc[3] - y];
  const at = (reach, degree) => [x + reach * across * Math.cos((degree * Math.PI) / 180), y + reach * down * Math.sin((degree * Math.PI) / 180)];
  const owners = DEGREES.map((degree) => {
    const gaps = rows.map(({ box }) => Math.max(gap(box, at(1, degree)), SLACK * across));
    const least = Math.min(...gaps);
    return least < MISSING * across ? rows[gaps.indexOf(least)].id : null;
  });
  const starts = DEGREES.filter((degree) => owners[degree] !== owners.at(degree - 1));
  const arcs = starts.map((start, index) => [start, (starts[index + 1] ?? starts[0] + 360) - start]);
  const longestLast = arcs.toSorted((a, b) => a[1] - b[1]);
  return new Map(longestLast.map(([start, sweep]) => [owners[start], (reach, part = 0.5) => at(reach, start + part * sweep - 0.5)]));
}
