// The table's cursor and selection, and what can be done there. Both follow rows by their ids, so
// that they stay on their cells when rows come and go above them.

import { complain } from "../notices.js";
import { cellsAsText, decimalMarkOf, isNumber, parseCells } from "./numbers.js";
import { FIRST_LINE, SERIES_LINE, Sheet, UNIT_LINE } from "./sheet.js";

const MOST_PASTED = 5000; // cells

const within = (index, list) => Math.max(0, Math.min(index, list.length - 1));
const between = (low, high) => Array.from({ length: high - low + 1 }, (_, index) => low + index);

export class Cursor {
  constructor(session) {
    this.session = session;
    this.sheet = new Sheet(session.panel, session.work.blanks[session.panel.id]);
    const { at, anchor } = session.work.cursor ?? {};
    const first = { l: FIRST_LINE, c: this.sheet.names.length };
    ({ l: this.l, c: this.c, lost: this.lost } = at ? this.#find(at) : first);
    this.anchor = anchor ? this.#find(anchor) : { l: this.l, c: this.c };
  }

  #find({ l, c, ids, series, field }) {
    const { lines, columns } = this.sheet;
    const line = lines.findIndex(({ cells }) => cells && [...cells.values()].some(({ id }) => ids.includes(id)));
    const column = columns.findIndex((each) => each.field === field && nameOf(each) === series);
    const lost = (line < 0 && ids.length > 0) || column < 0;
    return { l: line < 0 ? within(l, lines) : line, c: column < 0 ? within(c, columns) : column, lost };
  }

  #mark(l, c) {
    const { lines, columns } = this.sheet;
    [l, c] = [within(l, lines), within(c, columns)];
    const ids = [...(lines[l].cells?.values() ?? [])].map(({ id }) => id);
    return { l, c, ids, series: nameOf(columns[c]), field: columns[c].field };
  }

  get row() {
    return this.sheet.rowAt(this.l, this.c);
  }

  /** That of the cursor's column or, among the names, the first. */
  get series() {
    return this.sheet.columns[this.c].series ?? this.sheet.series[0];
  }

  get lines() {
    return between(Math.min(this.l, this.anchor.l), Math.max(this.l, this.anchor.l));
  }

  get columns() {
    return between(Math.min(this.c, this.anchor.c), Math.max(this.c, this.anchor.c));
  }

  get dataLines() {
    return this.lines.filter((l) => l >= FIRST_LINE && !this.sheet.lines[l].spare);
  }

  /** Without drawing. */
  place(l, c, anchor = { l, c }) {
    this.session.work.cursor = { at: this.#mark(l, c), anchor: this.#mark(anchor.l, anchor.c) };
  }

  go(l, c, extend = false) {
    this.place(l, c, extend ? this.anchor : undefined);
    Object.assign(this.session, { reveal: true, runStart: undefined });
    this.session.changed();
  }

  goToRow(id) {
    const { lines, columns } = this.sheet;
    for (const [l, { cells = [] }] of lines.entries()) {
      const series = [...cells].find(([, row]) => row.id === id)?.[0];
      if (series) this.go(l, columns.findIndex((column) => column.series === series));
    }
  }

  /** Saves what was done to the sheet. */
  save(typed, l = this.l, anchor = this.anchor) {
    const { session, sheet } = this;
    sheet.makeRoom();
    const { patch, seen, blanks } = sheet.changes();
    if (blanks) session.work.blanks[sheet.panel.id] = blanks;
    else delete session.work.blanks[sheet.panel.id];
    this.place(l, this.c, anchor);
    if (patch) session.changePanel(patch, { seen, typed });
    else session.changed();
  }

  /** Sends what was typed into the cursor's cell. Throws, and keeps it, if that is not valid. */
  commit() {
    const { drafts } = this.session.work;
    const { text, was } = drafts.cell;
    const changed = this.session.saver.disturbed && was !== this.sheet.textAt(this.l, this.c);
    if (this.lost || changed) {
      complain(`Someone else changed this cell while you typed. Not saved: “${text}”.`, { lasting: true });
    } else this.sheet.write(this.l, this.c, text);
    delete drafts.cell;
    this.save(text, this.l, { l: this.l, c: this.c });
    return !this.lost && !changed;
  }

  clear() {
    for (const l of this.lines) for (const c of this.columns) this.sheet.write(l, c, "");
    this.save();
  }

  copy() {
    const lines = this.lines.filter((l) => l !== UNIT_LINE || this.lines[0] === UNIT_LINE);
    return cellsAsText(lines.map((l) => this.columns.map((c) => this.sheet.textAt(l, c))));
  }

  /** One cell fills the selection. Names above the numbers of a whole table name its series. */
  paste(text) {
    const { sheet } = this;
    let [cells, top, left] = [parseCells(text), this.lines[0], this.columns[0]];
    if (cells.flat().length > MOST_PASTED) throw new Error("At most 5,000 cells can be pasted at once.");
    if (cells.flat().length === 1) cells = this.lines.map(() => this.columns.map(() => cells[0][0]));
    const heads = cells[0].slice(Math.max(sheet.names.length - left, 0));
    const headed = cells.length > 1 && heads.some((cell) => /\p{L}{2}/u.test(cell)) && !heads.some(isNumber);
    if (top === FIRST_LINE && headed && !heads.includes("no data")) top = SERIES_LINE;
    const decimal = decimalMarkOf(cells.flat());
    for (const [down, row] of cells.entries()) {
      const l = top + down + (top === SERIES_LINE && down > 0);
      for (const [across, cell] of row.entries()) {
        if (l >= FIRST_LINE) sheet.lines[l].spare = false;
        if (left + across === sheet.columns.length - 1 && cell) sheet.series.at(-1).spare = false;
        sheet.makeRoom();
        if (left + across < sheet.columns.length) sheet.write(l, left + across, cell, decimal);
      }
    }
    this.save();
  }

  insertLine() {
    const l = Math.max(this.lines[0], FIRST_LINE);
    this.sheet.insertLine(l);
    this.c = this.sheet.names.length - 1;
    this.save(undefined, l, { l, c: this.c });
  }

  deleteLines() {
    const [first] = this.dataLines;
    if (first == null) return;
    this.sheet.lines.splice(first, this.dataLines.length);
    this.save(undefined, first, { l: first, c: this.c });
  }

  moveLines(step) {
    const [{ lines, sorted }, chosen] = [this.sheet, this.dataLines];
    if (sorted) throw new Error("These rows are in the order of their X.");
    const passed = step < 0 ? chosen[0] - 1 : chosen.at(-1) + 1;
    if (!chosen.length || passed < FIRST_LINE || lines[passed].spare) return;
    lines.splice(chosen[0] + step, 0, ...lines.splice(chosen[0], chosen.length));
    this.sheet.moved = true;
    this.save(undefined, this.l + step, { l: this.anchor.l + step, c: this.anchor.c });
  }

  deleteSeries() {
    const chosen = this.columns.map((c) => this.sheet.columns[c].series).filter(Boolean);
    for (const series of chosen.length ? chosen : [this.series]) this.sheet.deleteSeries(series);
    this.save(undefined, this.l, { l: this.l, c: this.c });
  }

  /** The selected values go to that series, marks and all. Any that are there come back. */
  moveToSeries(index) {
    const { sheet } = this;
    const target = sheet.series[index];
    const sources = new Set(this.columns.map((c) => sheet.columns[c].series).filter((s) => s && s !== target));
    for (const line of this.dataLines.map((l) => sheet.lines[l])) {
      for (const source of [...sources].filter((each) => line.cells.has(each))) {
        const [row, other] = [line.cells.get(source), line.cells.get(target)];
        line.cells.delete(source);
        sheet.put(line, target, row);
        if (other) sheet.put(line, source, other);
      }
    }
    this.save();
  }
}

const nameOf = ({ series }) => (series ? (series.spare ? "(spare)" : series.name) : "(names)");
