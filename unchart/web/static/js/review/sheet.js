// A panel's rows laid out as in a spreadsheet, categories down and series across, and edits of that.

import { parseNumber } from "./numbers.js";

export const NAMES = { group: "Group", label: "Label", x: "X" };
export const NUMBERS = {
  value: "Value",
  min: "Minimum",
  q1: "Q1",
  q3: "Q3",
  max: "Maximum",
  size: "Size",
  low: "Low",
  high: "High",
};
/** The lines above the data. */
export const [SERIES_LINE, UNIT_LINE, FIRST_LINE] = [0, 1, 2];
const FIELDS = ["series", "unit", ...Object.keys(NAMES), ...Object.keys(NUMBERS)];
const USUAL = { scatter: ["x"], box: ["min", "q1", "q3", "max"] };
const NO_DATA = /^(|no data|n\/?a|#n\/a|[-–—])$/i;

export const newId = () => `n${crypto.getRandomValues(new Uint32Array(2)).join("")}`;

export function unusedName(names) {
  let number = names.length + 1;
  while (names.includes(`Series ${number}`)) number += 1;
  return `Series ${number}`;
}

/**
 * Made anew for each drawing and each edit, from copies of the rows. A line has `names` and, by
 * series, `cells`. `blanks` are the lines, series and columns that the editor began and that hold
 * no value yet. The last line and the last series are always blank, as room to type in.
 */
export class Sheet {
  constructor(panel, blanks = {}) {
    this.panel = panel;
    this.extra = blanks.fields ?? [];
    const rows = panel.rows.map((row) => ({ ...row }));
    const units = new Map(rows.map((row) => [row.series ?? null, row.unit]));
    this.series = [...units].map(([name, unit]) => ({ name, unit }));
    this.lines = [{}, {}, ...linesOf(rows, this.series)];
    this.sorted = ["line", "area"].includes(panel.kind) && rows.length > 0 && rows.every((row) => row.x != null);
    if (this.sorted) this.lines.splice(FIRST_LINE, Infinity, ...this.data.sort((a, b) => a.names.x - b.names.x));
    for (const { index, names } of blanks.lines ?? []) this.lines.splice(index, 0, blankLine(names));
    this.series.push(...(blanks.series ?? []).filter(({ name }) => !units.has(name)).map((s) => ({ ...s })));
    const used = (field) =>
      [...(USUAL[panel.kind] ?? []), ...this.extra].includes(field) || rows.some((row) => row[field] != null);
    this.names = Object.keys(NAMES).filter((field) => used(field) || (field === "label" && !used("x")));
    this.numbers = Object.keys(NUMBERS).filter((field) => field === "value" || used(field));
    this.makeRoom();
  }

  get data() {
    return this.lines.slice(FIRST_LINE);
  }

  makeRoom() {
    if (!this.lines.at(-1).spare) this.lines.push({ ...blankLine(), spare: true });
    if (!this.series.at(-1)?.spare) this.series.push({ name: null, unit: this.series.at(-1)?.unit, spare: true });
    const of = (series) => (series.spare && this.series.length > 1 ? ["value"] : this.numbers);
    this.columns = [
      ...this.names.map((field) => ({ field })),
      ...this.series.flatMap((series) => of(series).map((field) => ({ series, field }))),
    ];
  }

  rowAt(l, c) {
    return this.lines[l].cells?.get(this.columns[c].series);
  }

  rowsOf(series) {
    return this.data.map((line) => line.cells.get(series)).filter(Boolean);
  }

  isWritable(l, c) {
    return l >= FIRST_LINE || (!!this.columns[c].series && this.columns[c].field === "value");
  }

  textAt(l, c) {
    const { series, field } = this.columns[c];
    if (!this.isWritable(l, c)) return "";
    if (l < FIRST_LINE) return (l === SERIES_LINE ? series.name : !series.spare && series.unit) || "";
    return String((series ? this.rowAt(l, c) : this.lines[l].names)?.[field] ?? "");
  }

  /** Throws where the text is not what the cell needs. */
  write(l, c, text, decimal) {
    const [line, { series, field }] = [this.lines[l], this.columns[c]];
    text = text.trim();
    if (!this.isWritable(l, c) || text === this.textAt(l, c)) return;
    const number = () => (NO_DATA.test(text) ? null : parseNumber(text, decimal));
    if (l < FIRST_LINE) this.#setSeries(series, l === SERIES_LINE ? "name" : "unit", text || null);
    else if (series) this.#setNumber(line, series, field, number());
    else {
      const name = { [field]: field === "x" ? number() : text || null };
      for (const holder of [line.names, ...line.cells.values()]) Object.assign(holder, name);
      line.spare = false;
    }
    this.makeRoom();
  }

  #setSeries(series, field, text) {
    Object.assign(series, { [field]: text, spare: false });
    for (const row of this.rowsOf(series)) row[field === "name" ? "series" : field] = text;
  }

  #setNumber(line, series, field, number) {
    const row = line.cells.get(series);
    if (field === "value" && number == null) line.cells.delete(series);
    else if (row) row[field] = number;
    else if (field === "value") this.put(line, series, { id: newId(), ...line.names, value: number });
    else if (number != null) throw new Error("Give this line its value first.");
  }

  /** Several series cannot do without names. */
  put(line, series, row) {
    series.spare = line.spare = false;
    const named = this.series.filter((other) => !other.spare);
    if (named.length > 1 && !this.rowsOf(series).length) {
      for (const [index, other] of named.entries()) {
        const free = named.every(({ name }) => name !== `Series ${index + 1}`);
        const name = free ? `Series ${index + 1}` : unusedName(named.map(({ name }) => name));
        if (other.name == null) this.#setSeries(other, "name", name);
      }
    }
    line.cells.set(series, Object.assign(row, { series: series.name, unit: series.unit ?? null }));
  }

  insertLine(l) {
    this.lines.splice(l, 0, blankLine({ group: this.lines[l].names.group }));
  }

  deleteSeries(series) {
    for (const line of this.data) line.cells.delete(series);
    this.series = this.series.filter((other) => other !== series);
  }

  /** The change as `PATCH /table` takes it, or null; what it rests on; and the new `blanks`. */
  changes() {
    this.#unnameTheLast();
    const before = new Map(this.panel.rows.map((row) => [row.id, row]));
    const [rows, seen, after] = [{}, [], this.#inOrder()];
    for (const row of after) {
      const old = before.get(row.id);
      for (const field of FIELDS.filter((field) => (row[field] ?? null) !== (old?.[field] ?? null))) {
        (rows[row.id] ??= {})[field] = row[field] ?? null;
        if (old) seen.push([["row", row.id, field], old[field] ?? null, row[field] ?? null]);
      }
      before.delete(row.id);
    }
    for (const { id, value } of before.values()) {
      rows[id] = null;
      seen.push([["row", id, "value"], value, "(deleted)"]);
    }
    const order = after.map(({ id }) => id);
    const known = new Set(this.panel.rows.map(({ id }) => id));
    const reordered = this.moved || order.some((id) => !known.has(id) || (this.sorted && rows[id]?.x != null));
    const patch = reordered ? { rows, order } : Object.keys(rows).length ? { rows } : null;
    return { patch, seen, blanks: this.#blanks() };
  }

  /** A lone series needs no number. */
  #unnameTheLast() {
    const left = this.series.filter((series) => this.rowsOf(series).length);
    const fewer = new Set(left.map(({ name }) => name)).size === 1 && new Set(this.panel.rows.map((row) => row.series)).size > 1;
    if (fewer && /^Series \d+$/.test(left[0].name)) for (const series of left) this.#setSeries(series, "name", null);
  }

  /** Series by series, unless only going line by line keeps the lines in their order. */
  #inOrder() {
    const lines = this.data.filter((line) => line.cells.size);
    if (this.sorted) lines.sort((a, b) => (a.names.x ?? Infinity) - (b.names.x ?? Infinity));
    const bySeries = this.series.flatMap((series) => lines.map((line) => line.cells.get(series))).filter(Boolean);
    const byLine = lines.flatMap((line) => this.series.map((series) => line.cells.get(series))).filter(Boolean);
    const series = [...new Set(bySeries.map((row) => row.series ?? null))].map((name) => ({ name }));
    const again = linesOf(bySeries, series).flatMap((line) => series.map((s) => line.cells.get(s))).filter(Boolean);
    return this.sorted || again.every((row, index) => row === byLine[index]) ? bySeries : byLine;
  }

  #blanks() {
    const lines = this.lines.flatMap(({ names, cells, spare }, index) =>
      cells && !cells.size && !spare ? [{ index, names }] : [],
    );
    const series = this.series.filter((each) => !each.spare && each.name && !this.rowsOf(each).length);
    return lines.length + series.length + this.extra.length ? { lines, series, fields: this.extra } : null;
  }
}

const blankLine = (names = {}) => ({ names: { ...names }, cells: new Map() });

/** A category that one series lacks goes where the others have it. */
function linesOf(rows, allSeries) {
  const named = new Map(allSeries.map((series) => [series.name, { series, waiting: [] }]));
  const [lines, byKey] = [[], new Map()];
  for (const row of rows) {
    const { group, label, x } = row;
    const { series, waiting } = named.get(row.series ?? null);
    const key = JSON.stringify([group, x ?? label]);
    if (!byKey.has(key)) byKey.set(key, []);
    let line = byKey.get(key).find((other) => !other.cells.has(series));
    if (line) {
      for (const early of waiting.splice(0).filter((each) => lines.indexOf(each) > lines.indexOf(line))) {
        lines.splice(lines.indexOf(line), 0, ...lines.splice(lines.indexOf(early), 1));
      }
      line.names.label ??= label;
    } else {
      line = blankLine({ group, label, x });
      for (const list of [lines, waiting, byKey.get(key)]) list.push(line);
    }
    line.cells.set(series, row);
  }
  return lines;
}
