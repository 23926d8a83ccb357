// One figure's changes, saved one after another. They wait out a lost connection and a reload.

import { Refusal, get, send } from "../api.js";
import { complain, tell } from "../notices.js";
import { remember } from "./undo.js";

const RETRY_SECONDS = 3;
const PASSING = [undefined, 401, 502, 503, 504]; // statuses; undefined is no answer at all
const OVERTAKEN = "Someone else changed this figure first. It is now shown as they left it.";

/**
 * A change is plain data: `method`, `path`, `body` and `query`, and any of
 * - `seen`: pairs of an address, as `valueAt` takes it, and the value that the editor saw there.
 *   The change goes ahead after someone else's only while all of those hold.
 * - `strict`: it goes ahead after nobody else's.
 * - `now`: it is dropped rather than sent later.
 * - `textBox`: the box of the text whose index ends the path.
 * - `measures`: it changes the layout. `typed`: what to quote if it is refused.
 */
export class Saver {
  /** The figure as the server last gave it. */
  saved;
  /** The image's size, texts and scales, or null where it cannot be decoded. */
  layout = null;
  stalled = false;
  /** Whether anyone else may have changed the figure since the editor first saw it. */
  disturbed;
  #troubles = 0;
  #running = null;

  constructor(id, outbox, listener) {
    Object.assign(this, { path: `figures/${id}`, outbox, listener, disturbed: outbox.length > 0 });
  }

  async load() {
    const before = this.saved;
    this.saved = await get(this.path);
    this.disturbed ||= !!before && before.version !== this.saved.version;
  }

  async loadLayout() {
    if (this.saved.kind) this.layout = await get(`${this.path}/layout`);
  }

  /** Resolves as `settled` does. */
  add(change) {
    this.outbox.push(change);
    this.listener.changed();
    return this.settled();
  }

  /** Resolves to whether all that was waiting is saved, with nobody else's change in between. */
  async settled() {
    const troubles = this.#troubles;
    do await (this.#running ??= this.#run().finally(() => (this.#running = null)));
    while (this.outbox.length && !this.stalled);
    return !this.outbox.length && troubles === this.#troubles;
  }

  async #run() {
    for (let overtaken = false; this.outbox.length; this.listener.changed()) {
      const [change] = this.outbox;
      try {
        if (overtaken === "now") await this.#catchUp();
        overtaken &&= true;
        if ((change.strict && overtaken) || this.#clashes(change)) throw new Error(OVERTAKEN);
        await this.#send(change);
        this.outbox.shift();
        this.stalled = false;
      } catch (error) {
        if (error.status === 409 && (await this.#isBehind())) overtaken = "now";
        else if (!(error instanceof Refusal) || !PASSING.includes(error.status)) this.#refuse(error);
        else return this.#stall();
      }
    }
  }

  async #isBehind() {
    const now = await get(this.path).catch(() => null);
    return now?.version !== this.saved.version;
  }

  async #catchUp() {
    await this.load();
    await this.loadLayout();
    this.#troubles += 1;
  }

  #clashes({ seen = [], textBox }) {
    const differs = ([address, ...allowed]) => !allowed.includes(valueAt(this.saved, address));
    return (this.disturbed && seen.some(differs)) || (textBox && this.#textIndex(textBox) < 0);
  }

  #textIndex(box) {
    return this.layout?.texts.findIndex((text) => String(text.box) === String(box)) ?? -1;
  }

  async #send({ method, path, body, query, textBox, measures }) {
    const { version, correction } = this.saved;
    const author = document.getElementById("author").value;
    const address = this.path + path + (textBox ? this.#textIndex(textBox) : "");
    const saved = await send(method, address, body, { ...query, version, author });
    if (measures && saved.kind) this.layout = await get(`${this.path}/layout`).catch(() => null);
    this.saved = saved;
    if (saved.correction === correction) return;
    const entry = saved.history.find(({ id }) => id === saved.correction);
    remember(saved, entry);
    tell(sentence(entry.summary));
  }

  #refuse(error) {
    const change = this.outbox.shift();
    const unsaved = change.typed ? ` Not saved: “${change.typed}”.` : "";
    this.#troubles += 1;
    this.stalled = false;
    this.listener.refused(change);
    complain(error.message + unsaved, { lasting: !!unsaved });
  }

  /** What only makes sense now, such as an approval, does not wait. */
  #stall() {
    this.stalled = true;
    if (this.outbox.some((change) => change.now)) complain("The server does not answer. Try again.");
    this.outbox.splice(0, Infinity, ...this.outbox.filter((change) => !change.now));
    clearTimeout(this.retry);
    this.retry = setTimeout(() => this.settled(), 1000 * RETRY_SECONDS);
    this.listener.changed();
  }
}

const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** An address is `["words", name]`, `["panel", id, field]` or `["row", id, field]`. */
function valueAt(figure, [sort, name, field]) {
  if (sort === "words") return figure[name].by_hand ? figure[name].once_approved : null;
  const things = sort === "panel" ? figure.charts : figure.charts.flatMap((chart) => chart.rows);
  const thing = things.find(({ id }) => id === name);
  return thing ? (thing[field] ?? null) : "(deleted)";
}

/** The figure as it will be once the changes that can be foreseen are saved. */
export function foreseen(figure, changes) {
  for (const { path, body } of changes) {
    if (path === "/table") figure = { ...figure, charts: patched(figure.charts, body.panels, patchedPanel) };
    if (path !== "") continue;
    figure = { ...figure, decorative: body.decorative ?? figure.decorative };
    for (const name of ["alt_text", "long_description"].filter((name) => body[name])) {
      figure[name] = { ...figure[name], once_approved: body[name], by_hand: true };
    }
  }
  return figure;
}

function patched(things, patches = {}, apply) {
  const known = new Set(things.map(({ id }) => id));
  const added = Object.keys(patches).filter((id) => !known.has(id)).map((id) => ({ id }));
  const kept = [...things, ...added].filter(({ id }) => patches[id] !== null);
  return kept.map((thing) => (patches[thing.id] ? apply(thing, patches[thing.id]) : thing));
}

function patchedPanel(panel, { rows, order, ...fields }) {
  const typed = (row, change) => ({ ...row, ...change, ...("value" in change && { basis: "corrected" }) });
  const places = new Map(order?.map((id, index) => [id, index]));
  const place = ({ id }) => places.get(id) ?? places.size;
  return { ...panel, ...fields, rows: patched(panel.rows ?? [], rows, typed).sort((a, b) => place(a) - place(b)) };
}
