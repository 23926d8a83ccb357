// The image's own pixels. Series get their colours from them, so that a stray mark stands out.

import { apiAddress } from "../api.js";
import { h } from "../dom.js";

const PALETTE = ["#d4127f", "#0a58e0", "#00874f", "#d95f00", "#7a2fd6", "#008b9e", "#8a6d00", "#4a5563"];
const FULL_SIDE = 2400; // the server reduces a larger image to this
const MOST_SAMPLED = 15; // marks of a series
const DISTINCT = 40; // levels of colour; series that are closer get the palette
const AROUND = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => [x, y]));

export const paletteColour = (index) => PALETTE[index % PALETTE.length];

export const swatch = (color) =>
  h("svg", { class: "swatch", viewBox: "0 0 2 2", color, "aria-hidden": true }, h("circle", { cx: 1, cy: 1, r: 0.9 }));

/** Resolves to a canvas's context with the image, or to nothing if that cannot be shown. */
export async function loadPixels(figure) {
  const image = h("img", { src: apiAddress(`images/${figure.image_hash}`) });
  if (!(await image.decode().then(() => true, () => false))) return null;
  const canvas = h("canvas", { width: image.naturalWidth, height: image.naturalHeight });
  const pixels = canvas.getContext("2d", { willReadFrequently: true });
  pixels.drawImage(image, 0, 0);
  return pixels;
}

/** A function from a series' name to its colour. */
export function coloursOf({ pixels, layout }, panel) {
  const series = Map.groupBy(panel.rows, (row) => row.series ?? null);
  const { width, height } = pixels?.canvas ?? {};
  const scale = layout ? width / layout.width : Math.max(width, height) < FULL_SIDE && 1;
  const found = [...series.values()].map((rows) => scale && typical(pixels, scale, panel.kind, rows));
  const apart = (a, b) => Math.hypot(...a.map((level, index) => level - b[index])) > DISTINCT;
  const own = found.every((a, index) => a && apart(a, [255, 255, 255]) && found.slice(0, index).every((b) => apart(a, b)));
  const names = [...series.keys()];
  return (name) => {
    const index = names.indexOf(name ?? null);
    return own && index >= 0 ? `rgb(${found[index]})` : paletteColour(index < 0 ? names.length : index);
  };
}

/** The sample that is nearest to all the others. */
function typical(pixels, scale, kind, rows) {
  if (["pie", "heatmap"].includes(kind)) return null;
  const at = (x, y) => [...pixels.getImageData(Math.floor(x * scale), Math.floor(y * scale), 1, 1).data.slice(0, 3)];
  const sum = (levels) => levels.reduce((a, b) => a + b);
  const sample = ({ box: [left, top, right, bottom] }) => {
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    if (kind === "area") return [at(x, y + 4 / scale)];
    if (["bar", "pareto", "box"].includes(kind)) return [0.25, 0.75].map((part) => at(left + part * (right - left), top + part * (bottom - top)));
    return [AROUND.map(([u, v]) => at(x + u / scale, y + v / scale)).reduce((a, b) => (sum(a) <= sum(b) ? a : b))];
  };
  const step = Math.ceil(rows.length / MOST_SAMPLED);
  const samples = rows.filter(({ box }, index) => box && index % step === 0).flatMap(sample);
  const spread = (a) => sum(samples.map((b) => Math.hypot(...a.map((level, index) => level - b[index]))));
  return samples.toSorted((a, b) => spread(a) - spread(b))[0];
}

/** Whether light and dark alternate across a box, as in lettering that the reader may have missed. */
export function isLettered({ pixels, layout }, box) {
  if (!pixels) return false;
  const [left, top, right, bottom] = box.map((side) => Math.round((side * pixels.canvas.width) / layout.width));
  const crossed = (part) => {
    const { data } = pixels.getImageData(left, Math.round(top + part * (bottom - top)), Math.max(right - left, 1), 1);
    const greens = data.filter((_, index) => index % 4 === 1);
    const [low, high] = [Math.min(...greens), Math.max(...greens)];
    const light = [...greens].map((level) => level > (low + high) / 2);
    return high - low > 2 * DISTINCT && light.filter((now, index) => index && now !== light[index - 1]).length > 3;
  };
  return [0.2, 0.4, 0.6, 0.8].filter(crossed).length > 1;
}
