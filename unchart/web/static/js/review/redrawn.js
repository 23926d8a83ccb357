// A panel drawn again from its table alone, in its own form, so that a wrong value stands out.

import { h } from "../dom.js";
import { paletteColour } from "./colours.js";
import { alongOf, isBars, rectangle } from "./marks.js";
import { boxBetween } from "./viewport.js";

const [WIDTH, HEIGHT, MARGIN] = [320, 200, 34];

export function redrawn(sheet, colour) {
  const { panel } = sheet;
  const lines = sheet.data.filter((line) => line.cells.size);
  const series = sheet.series.filter(({ spare }) => !spare);
  const draw = panel.kind === "pie" ? pie : ["radar", "heatmap"].includes(panel.kind) ? null : onAxes;
  const properties = { class: "redrawn", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true };
  return draw && lines.length > 0 && h("svg", properties, draw(panel, lines, series, colour));
}

function pie({ rows }) {
  const [total, radius] = [rows.reduce((sum, { value }) => sum + Math.abs(value), 0) || 1, HEIGHT / 2 - 6];
  const at = (share) => [WIDTH / 2 + radius * Math.sin(2 * Math.PI * share), HEIGHT / 2 - radius * Math.cos(2 * Math.PI * share)];
  let start = 0;
  return rows.map(({ value }, index) => {
    const share = Math.min(Math.abs(value) / total, 0.9999);
    const d = `M${WIDTH / 2},${HEIGHT / 2}L${at(start)}A${radius},${radius} 0 ${+(share > 0.5)} 1 ${at((start += share))}Z`;
    return h("path", { color: paletteColour(index), d });
  });
}

function onAxes(panel, lines, series, colour) {
  const numeric = !isBars(panel) && panel.kind !== "box" && lines.every(({ names }) => names.x != null);
  const marks = lines.flatMap((line, l) => {
    const sums = [0, 0]; // above and below zero
    return series.flatMap((each, s) => {
      const row = line.cells.get(each);
      if (!row) return [];
      const foot = panel.stacked ? (sums[+(row.value < 0)] += row.value) - row.value : 0;
      const side = [...line.cells.keys()].sort((a, b) => series.indexOf(a) - series.indexOf(b)).indexOf(each);
      const width = 0.8 / (panel.stacked ? 1 : line.cells.size);
      const place = numeric ? line.names.x : l;
      return [{ s, row, place, foot, tip: foot + row.value, width, left: place - 0.4 + (panel.stacked ? 0 : side * width) }];
    });
  });
  const filled = isBars(panel) || panel.kind === "area";
  const levels = marks.flatMap(({ tip, row }) => [tip, row.min ?? tip, row.max ?? tip, filled ? 0 : tip]);
  const places = numeric ? marks.map(({ place }) => place) : [-0.5, lines.length - 0.5];
  const [[low, high], [first, last]] = [levels, places].map((all) => [Math.min(...all), Math.max(...all)]);
  const upright = panel.kind === "box" ? panel.orientation !== "horizontal" : alongOf(panel);
  const at = (place, level) => {
    const [p, v] = [(place - first) / (last - first || 1), (level - low) / (high - low || 1)];
    const [across, down] = upright ? [p, 1 - v] : [v, p];
    return [MARGIN + across * (WIDTH - MARGIN - 8), 8 + down * (HEIGHT - 28)];
  };
  const bar = ({ left, width }, from, to) => rectangle(boxBetween(at(left, from), at(left + width, to)), 0);
  const stroke = (points) => h("polyline", { points: points.join(" ") });
  const shapes = (own) => {
    if (isBars(panel)) return own.map((mark) => bar(mark, mark.foot, mark.tip));
    const tips = own.map(({ place, tip }) => at(place, tip));
    if (panel.kind === "scatter") return tips.map(([cx, cy]) => h("circle", { cx, cy, r: 2.5 }));
    if (panel.kind === "line") return stroke(tips);
    if (panel.kind === "area") return h("path", { d: `M${[...tips, ...own.map(({ place, foot }) => at(place, foot)).reverse()].join("L")}Z` });
    return own.map(({ row: { value, min, q1, q3, max }, ...mark }) => {
      const centre = mark.left + mark.width / 2;
      return [stroke([at(centre, min ?? value), at(centre, max ?? value)]), bar(mark, q1 ?? value, value), bar(mark, value, q3 ?? value)];
    });
  };
  const label = (level) => {
    const [x, y] = upright ? [MARGIN - 4, at(first, level)[1] + 4] : [at(last, level)[0], HEIGHT - 4];
    return h("text", { x, y }, Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format(level));
  };
  return [series.map(({ name }, s) => h("g", { color: colour(name) }, shapes(marks.filter((mark) => mark.s === s)))), label(low), label(high)];
}
