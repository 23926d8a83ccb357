// One figure under review: what is shown of it, and what the editor has typed and not yet sent.

import { loadPixels } from "./colours.js";
import { Saver, foreseen } from "./saving.js";
import { forget } from "./undo.js";

const PREFIX = "figure-";
const sessions = new Map();

/** The same one for as long as the tab lives, so that its changes are saved after it is left. */
export function sessionFor(id) {
  if (!sessions.has(Number(id))) sessions.set(Number(id), new Session(id));
  return sessions.get(Number(id));
}

class Session {
  /** The part of the image in view, or null for all of it. */
  view = null;
  /** The reason or the text that is lit. */
  lit = null;
  /** For each field on show, what sends its draft. It throws where that cannot be sent. */
  committers = new Map();
  redraw = () => {};

  constructor(id) {
    this.key = PREFIX + id;
    const { outbox = [], work = {} } = JSON.parse(sessionStorage.getItem(this.key)) ?? {};
    /** All that a reload must bring back. `drafts` are by field, `blanks` by panel. */
    this.work = { tool: "move", panel: null, cursor: null, drafts: {}, blanks: {}, clashes: {}, ...work };
    this.saver = new Saver(id, outbox.filter(({ now }) => !now), this);
    this.saver.disturbed ||= this.unsent;
  }

  get layout() {
    return this.saver.layout;
  }

  get panel() {
    return this.figure.charts.find(({ id }) => id === this.work.panel) ?? this.figure.charts[0];
  }

  get unsent() {
    return this.saver.outbox.length + Object.keys(this.work.drafts).length > 0;
  }

  async load() {
    if (!this.saver.saved || !this.saver.outbox.length) await this.saver.load();
    this.changed();
    this.saver.settled();
  }

  /** For as long as a view shows it. */
  async attach(redraw, signal) {
    this.redraw = redraw;
    signal.addEventListener("abort", () => Object.assign(this, { pixels: null, redraw: () => {} }));
    const pixels = this.figure.kind && (await loadPixels(this.figure));
    if (signal.aborted) return;
    this.pixels = pixels;
    redraw();
  }

  /** Resolves to whether all is saved. See `Saver` for `more`. */
  change(method, path, body, more) {
    return this.saver.add({ method, path, body, ...more });
  }

  /** Changes the panel on show. `fields` are as the API's `PATCH /table` takes them. */
  changePanel(fields, more) {
    return this.change("PATCH", "/table", { panels: { [this.panel.id]: fields } }, more);
  }

  /** Sends what is being typed, and resolves to whether all is saved. Throws for a bad entry. */
  flush() {
    for (const key of Object.keys(this.work.drafts)) this.committers.get(key)?.();
    return this.saver.settled();
  }

  show(work) {
    Object.assign(this.work, work);
    this.changed();
  }

  keep() {
    const { work, saver: { outbox } } = this;
    const worth = this.unsent || Object.keys({ ...work.blanks, ...work.clashes }).length;
    if (worth) sessionStorage.setItem(this.key, JSON.stringify({ work, outbox }));
    else sessionStorage.removeItem(this.key);
  }

  changed() {
    this.figure = foreseen(this.saver.saved, this.saver.outbox);
    this.keep();
    this.redraw();
  }

  refused({ seen, typed, query }) {
    const [sort, name] = seen?.[0]?.[0] ?? [];
    if (sort === "words" && typed) this.work.clashes[name] = typed;
    if (query?.correction) forget(query.correction);
  }
}

for (const key of Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX))) {
  const session = sessionFor(key.slice(PREFIX.length));
  if (session.saver.outbox.length) session.load().catch(() => {}); // else when it is next opened
}
addEventListener("beforeunload", (event) => {
  if ([...sessions.values()].some((session) => session.unsent)) event.preventDefault();
});
