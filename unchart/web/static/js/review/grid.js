// The table. One input lies over the cursor's cell, so the whole table is one Tab stop.

import { h } from "../dom.js";
import { complain } from "../notices.js";
import { coloursOf, swatch } from "./colours.js";
import { Cursor } from "./cursor.js";
import { FIRST_LINE, NAMES, NUMBERS, SERIES_LINE } from "./sheet.js";

const PAGE = 10; // lines

export const focusGrid = () => document.getElementById("cell")?.focus({ preventScroll: true });
const cellId = (l, c) => `cell-${l}-${c}`;

export function grid(session, cursor) {
  const { sheet } = cursor;
  const [lines, columns] = [cursor.lines, cursor.columns].map((list) => new Set(list));
  const colour = coloursOf(session, sheet.panel);
  const cell = (l, c) => {
    const { series, field } = sheet.columns[c];
    const [row, text] = [sheet.rowAt(l, c), sheet.textAt(l, c)];
    const look = [
      (series || field === "x") && "number",
      l === cursor.l && c === cursor.c && "cursor",
      field === "value" && (row?.measured != null ? "contradicted" : row?.basis),
    ];
    const selected = lines.has(l) && columns.has(c);
    const scope = l === SERIES_LINE ? "col" : null;
    return h(
      scope ? "th" : "td",
      { id: cellId(l, c), scope, class: look.filter(Boolean).join(" "), "aria-selected": selected },
      scope && field === "value" && !series.spare && swatch(colour(series.name)),
      text || h("span", { class: "hint" }, hint(sheet, l, c)),
    );
  };
  const line = (_, l) =>
    h("tr", { "data-count": l >= FIRST_LINE && l - 1 }, sheet.columns.map((_, c) => cell(l, c)));
  const all = sheet.lines.map(line);
  session.committers.set("cell", () => {
    if (!new Cursor(session).commit()) throw new Error("Someone else changed the cell that you typed in.");
  });
  return h(
    "div",
    { id: "grid", class: "grid", ...pointing(session) },
    h(
      "table",
      { id: "values", role: "grid", "aria-label": "Values", "aria-multiselectable": true },
      h("thead", null, all.slice(0, FIRST_LINE)),
      h("tbody", null, all.slice(FIRST_LINE)),
    ),
    h("input", {
      id: "cell",
      class: session.work.drafts.cell && "typing",
      autocomplete: "off",
      maxlength: 1000,
      "aria-label": cellName(cursor),
      "aria-controls": "values",
      "aria-activedescendant": cellId(cursor.l, cursor.c),
      "aria-invalid": !!session.work.drafts.cell?.invalid,
      ...typing(session),
    }),
  );
}

function hint(sheet, l, c) {
  const { series, field } = sheet.columns[c];
  const called = sheet.panel.kind === "box" && field === "value" ? "Median" : (NAMES[field] ?? NUMBERS[field]);
  if (l === SERIES_LINE) return series?.spare && sheet.series.length > 1 ? "+ series" : called;
  if (l < FIRST_LINE) return c === sheet.names.length - 1 ? "Unit" : "";
  if (sheet.lines[l].spare) return c ? "" : "+ row";
  return field === "value" && !series.spare ? "no data" : "";
}

function cellName({ sheet, l, c }) {
  const { series, field } = sheet.columns[c];
  if (l < FIRST_LINE) return l === SERIES_LINE ? "Name of the series" : "Unit of the series";
  const { label, x } = sheet.lines[l].names;
  const parts = [NAMES[field] ?? NUMBERS[field], series?.name, series && (label ?? x), `row ${l - 1}`];
  return parts.filter((part) => part != null).join(", ");
}

/** After each drawing: the input goes over the cursor's cell, and gets its text. */
export function placeInput(session, cursor) {
  const [scroller, input] = ["grid", "cell"].map((id) => document.getElementById(id));
  if (!input) return;
  const cell = document.getElementById(cellId(cursor.l, cursor.c));
  const draft = session.work.drafts.cell;
  if (session.reveal) cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  const [outer, box] = [scroller.getBoundingClientRect(), cell.getBoundingClientRect()];
  Object.assign(input.style, {
    left: `${box.left - outer.left - scroller.clientLeft + scroller.scrollLeft}px`,
    top: `${box.top - outer.top - scroller.clientTop + scroller.scrollTop}px`,
    width: `${box.width}px`,
    height: `${box.height}px`,
  });
  const text = draft?.text ?? cursor.sheet.textAt(cursor.l, cursor.c);
  if (input.value !== text) input.value = text;
  if (!draft && input === document.activeElement) input.select();
}

/** Whether nothing is being typed any more. A bad entry stays in its cell. */
export function finishTyping(session) {
  const draft = session.work.drafts.cell;
  try {
    if (draft) new Cursor(session).commit();
    return true;
  } catch (error) {
    draft.invalid = true;
    complain(error.message);
    session.changed();
    return false;
  }
}

/** `within` is for an edit in place, in which the arrow keys move the caret. */
function beginTyping(session, input, within) {
  const cursor = new Cursor(session);
  const { sheet, l, c } = cursor;
  if (sheet.isWritable(l, c)) {
    cursor.place(l, c);
    session.work.drafts.cell = { text: input.value, was: sheet.textAt(l, c), within };
  }
  session.changed();
  if (within) input.setSelectionRange(input.value.length, input.value.length);
}

function typing(session) {
  const { drafts } = session.work;
  const orComplain = (action) => {
    try {
      action(new Cursor(session));
    } catch (error) {
      complain(error.message);
    }
  };
  const oncopy = (event) => {
    if (drafts.cell) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", new Cursor(session).copy());
    if (event.type === "cut") new Cursor(session).clear();
  };
  return {
    oninput({ target }) {
      if (!drafts.cell) return beginTyping(session, target, false);
      drafts.cell.text = target.value;
      session.keep();
    },
    onfocus: ({ target }) => drafts.cell || target.select(),
    onblur: () => void (document.hasFocus() && finishTyping(session)),
    oncopy,
    oncut: oncopy,
    onpaste(event) {
      const text = event.clipboardData.getData("text/plain");
      if (drafts.cell && !/[\t\n]/.test(text.trim())) return;
      event.preventDefault();
      delete drafts.cell;
      orComplain((cursor) => cursor.paste(text));
    },
    onkeydown(event) {
      const action = !event.isComposing && keyAction(session, event);
      if (!action) return;
      event.preventDefault();
      orComplain(action);
    },
  };
}

function keyAction(session, { key, target, shiftKey, altKey, ctrlKey, metaKey }) {
  const [draft, far] = [session.work.drafts.cell, ctrlKey || metaKey];
  const finished = (action) => () => finishTyping(session) && action(new Cursor(session));
  const go = (down, across) => finished((cursor) => cursor.go(cursor.l + down, cursor.c + across, shiftKey));
  const step = far ? Infinity : 1;
  if (altKey) {
    const move = (by) => (cursor) => cursor.moveLines(by);
    const keys = { ArrowUp: move(-1), ArrowDown: move(1), Enter: (c) => c.insertLine(), Delete: (c) => c.deleteLines() };
    return keys[key] && finished(keys[key]);
  }
  if (key === "Enter" && !far) return () => enter(session, shiftKey ? -1 : 1);
  if (key === "Tab" && draft && !shiftKey) {
    return (cursor) => {
      const { runStart = cursor.c } = session;
      go(0, 1)();
      session.runStart = runStart;
    };
  }
  const always = { ArrowUp: go(-step, 0), ArrowDown: go(step, 0), PageUp: go(-PAGE, 0), PageDown: go(PAGE, 0) };
  const across = { ArrowLeft: go(0, -step), ArrowRight: go(0, step), Home: go(0, -Infinity), End: go(0, Infinity) };
  const idle = {
    F2: () => beginTyping(session, target, true),
    Delete: (cursor) => cursor.clear(),
    Backspace: (cursor) => cursor.clear(),
    a: far && ((cursor) => selectAll(cursor)),
  };
  const cancel = () => {
    delete session.work.drafts.cell;
    session.changed();
  };
  return { ...always, ...(!draft?.within && across), ...(draft ? { Escape: cancel } : idle) }[key];
}

/** As in a spreadsheet, a row that was typed with Tab leads back to the column where it began. */
function enter(session, down) {
  const { runStart } = session;
  if (!finishTyping(session)) return;
  const now = new Cursor(session);
  now.go(now.l + down, runStart ?? now.c);
}

function selectAll(cursor) {
  const { lines, columns } = cursor.sheet;
  cursor.anchor = { l: Math.max(lines.length - 2, FIRST_LINE), c: Math.max(columns.length - 2, 0) };
  cursor.go(FIRST_LINE, 0, true);
}

function pointing(session) {
  const go = ({ target }, extend) => {
    const [, l, c] = target.closest("td, th")?.id.split("-") ?? [];
    const cursor = l && finishTyping(session) && new Cursor(session);
    if (cursor && !(extend && cursor.l === +l && cursor.c === +c)) cursor.go(+l, +c, extend);
  };
  return {
    onmousedown(event) {
      if (!event.target.closest("td, th")) return;
      event.preventDefault();
      focusGrid();
      go(event, event.shiftKey);
      if (event.detail === 2 && !session.work.drafts.cell) beginTyping(session, document.getElementById("cell"), true);
      session.selecting = true;
      addEventListener("mouseup", () => (session.selecting = false), { once: true });
    },
    onmousemove: (event) => void (session.selecting && go(event, true)),
  };
}
