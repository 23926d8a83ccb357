// Approving, undoing and moving between figures, by button or by key.

import { get, queryString } from "../api.js";
import { complain, tell } from "../notices.js";
import { sessionFor } from "./session.js";
import { nextStep } from "./undo.js";

const UNSAVED = "Some changes are not saved yet. They are kept, and sent as soon as the server answers.";

/** What the API is asked for a list. The review queue has the surest first. */
export const listQuery = (query) => (query.queue === "review" ? { ...query, order: "confidence" } : query);

export const lacksWords = (figure) => !figure.alt_text.once_approved && !figure.decorative && !figure.book_alt;

export function moves(session, query, signal) {
  /** What is being typed is saved first. Resolves to whether all went well. */
  async function saved() {
    const settled = await session.flush();
    if (session.saver.outbox.length) complain(UNSAVED);
    return settled;
  }

  async function neighbour(place) {
    const { figures } = await get("figures", { ...listQuery(query), ...place, limit: 1 }, signal);
    return figures[0];
  }

  function open(id) {
    location.hash = `/figures${id ? `/${id}` : ""}${queryString(query)}`;
  }

  async function step(side) {
    if (!(await saved())) return;
    const figure = await neighbour({ [side]: session.figure.id });
    if (figure) open(figure.id);
    else tell(`This is the ${side === "after" ? "last" : "first"} one.`);
  }

  async function approve() {
    const { disturbed } = session.saver;
    if (!(await saved())) {
      const overtaken = session.saver.disturbed && !document.getElementById("problem").hasChildNodes();
      return overtaken && complain(`Someone else changed this figure${disturbed ? " again" : ""}. Look at it before approving.`);
    }
    const { id, book_alt: bookAlt } = session.figure;
    if (lacksWords(session.figure)) return complain("Write alt text, or mark the image decorative, before approving it.");
    if (!(await session.change("PATCH", "", { approved: true }, { strict: true, now: true }))) return;
    tell(`Approved figure ${id}.${bookAlt === "kept" ? " Its book keeps its own alt text." : ""}`);
    const next = (await neighbour({ after: id })) ?? (query.queue && (await neighbour({})));
    open(next?.id === id ? null : next?.id);
  }

  /** A step on another figure, such as its approval, leads back there. */
  async function takeBack(way) {
    await session.flush();
    if (session.saver.outbox.length) return complain(UNSAVED);
    const last = nextStep(way);
    if (!last) return tell(`This tab has nothing to ${way}.`);
    const own = sessionFor(last.figure);
    if (own !== session) await own.load();
    await own.change("POST", "/undo", undefined, { query: { correction: last.correction }, measures: true, now: true });
    if (own !== session) open(last.figure);
  }

  /** One at a time, so that a second press does not act on what the first has yet to show. */
  let last = Promise.resolve();
  const inTurn = (action) => () => (last = last.catch(() => {}).then(() => signal.aborted || action()));
  let leaving = false;
  const once = (action) => async () => {
    if (leaving) return;
    leaving = true;
    await inTurn(action)().finally(() => (leaving = location.hash.split("?")[0] !== `#/figures/${session.figure.id}`));
  };

  return {
    approve: once(approve),
    next: once(() => step("after")),
    previous: once(() => step("before")),
    undo: inTurn(() => takeBack("undo")),
    redo: inTurn(() => takeBack("redo")),
    withdraw: () => session.change("PATCH", "", { approved: false }),
    /** Follows a link only once all is saved. */
    async follow(event) {
      event.preventDefault();
      const { hash } = event.currentTarget;
      if (await saved()) location.hash = hash;
    },
  };
}

/** All need Ctrl or Command, so that none clashes with typing or with a screen reader's keys. */
export function listenForKeys(session, actions, signal) {
  const onkeydown = (event) => {
    const { target, key, shiftKey } = event;
    const undo = shiftKey ? actions.redo : actions.undo;
    const keys = { Enter: actions.approve, ".": actions.next, ",": actions.previous, z: undo, Z: undo, y: actions.redo };
    const action = (event.ctrlKey || event.metaKey) && !event.altKey && keys[key];
    const form = target.form && session.work.drafts[target.form.id.replace("-form", "")] && target.form;
    const typing = form || session.work.drafts[target.id] || target.id === "author";
    if (!action || (typing && [actions.undo, actions.redo].includes(action))) return;
    event.preventDefault();
    if (event.repeat) return; // a key held down must not approve figures unseen
    if (form && key === "Enter") form.requestSubmit();
    else action();
  };
  document.addEventListener("keydown", onkeydown, { signal });
}
