// One figure under review: what is shown of it, and its changes, saved one after another.

import { get, send } from "../api.js";
import { complain, tell } from "../notices.js";

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** Commas are refused, since 1,200 means two different numbers. */
export function parseNumber(text) {
  const plain = String(text ?? "").trim().replace("−", "-");
  if (NUMBER.test(plain)) return Number(plain);
  throw new Error("Write a number such as 1200 or -4.5, without separators or units.");
}

export class Session {
  figure;
  /** The image's size and texts, or null where it cannot be decoded. */
  layout = null;
  tab = "table";
  /** What is lit on both sides: the id of a row, a text or a reason. */
  chosen = null;
  /** What has been entered in the forms, and not yet sent. */
  draft = {};
  pending = 0;
  #failures = 0;
  #queue = Promise.resolve();

  constructor(id, signal, redraw) {
    Object.assign(this, { path: `figures/${id}`, signal, redraw });
  }

  async load() {
    this.figure = await get(this.path, {}, this.signal);
  }

  async loadLayout() {
    if (this.figure.kind) this.layout = await get(`${this.path}/layout`, {}, this.signal);
  }

  show(changes) {
    Object.assign(this, changes);
    this.redraw();
  }

  /**
   * Queue a change, and resolve to whether it was saved. One that was queued behind a failure is
   * dropped, for it was made on a figure that never came to be.
   *
   * `body` is a function, called in its turn, which may throw. `typed` is quoted after a failure.
   */
  change(method, path, { body, typed, news = "Saved.", measures = false } = {}) {
    const failures = this.#failures;
    const input = document.activeElement;
    this.pending += 1;
    document.querySelector(".review")?.setAttribute("aria-busy", true);
    this.#queue = this.#queue.then(async () => {
      try {
        if (failures !== this.#failures) return this.#drop(typed);
        const author = document.getElementById("author").value;
        const query = { version: this.figure.version, author };
        this.figure = await send(method, this.path + path, body?.(), query);
        if (measures) await this.loadLayout().catch(() => (this.layout = null));
        tell(news);
        return true;
      } catch (error) {
        await this.#recover(error, typed);
        if (typed !== undefined && input.value === typed) input.value = input.live.value;
        return false;
      } finally {
        this.pending -= 1;
        if (!this.pending) this.redraw();
      }
    });
    return this.#queue;
  }

  /** Resolves, once all is saved, to whether nothing failed meanwhile. */
  async settled() {
    const failures = this.#failures;
    await this.#queue;
    return failures === this.#failures;
  }

  async #recover(error, typed) {
    this.complaint = error.status === 409
      ? "Someone else changed this figure first. It is now shown as they left it."
      : error.message;
    this.#drop(typed);
    if (error.status === 409) await this.load().then(() => this.loadLayout()).catch(() => {});
    this.#failures += 1;
  }

  #drop(typed) {
    if (typed) this.complaint += ` Not saved: “${typed}”.`;
    complain(this.complaint);
    return false;
  }
}

/** For a change by index, which an earlier one in the queue may have given another meaning. */
export function requireUnmoved(unmoved) {
  if (!unmoved) throw new Error("The list changed while you were typing. Look at it anew.");
}
