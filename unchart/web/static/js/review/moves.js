// Approving, undoing and moving between figures, by button or by key.

import { get, queryString } from "../api.js";
import { complain, tell } from "../notices.js";

export function moves(session, query) {
  /** What is being typed is saved first. Resolves to whether all went well. */
  function saved() {
    const active = document.activeElement;
    active.blur();
    active.focus({ preventScroll: true });
    return session.settled();
  }

  async function neighbour(place) {
    const { figures } = await get("figures", { ...query, ...place, limit: 1 }, session.signal);
    return figures[0];
  }

  function open(figure) {
    location.hash = `/figures${figure ? `/${figure.id}` : ""}${queryString(query)}`;
  }

  async function step(side) {
    if (!(await saved())) return;
    const figure = await neighbour({ [side]: session.figure.id });
    if (figure) open(figure);
    else tell(`This is the ${side === "after" ? "last" : "first"} one.`);
  }

  async function approve() {
    if (!(await saved())) return;
    const { id, alt_text: words, decorative, present_alt_text: present } = session.figure;
    if (!words.once_approved && !decorative && !present) {
      return complain("Write alt text, or mark the image decorative, before approving it.");
    }
    const approval = { body: () => ({ approved: true }), news: `Approved figure ${id}.` };
    if (!(await session.change("PATCH", "", approval))) return;
    const next = (await neighbour({ after: id })) ?? (query.queue && (await neighbour({})));
    open(next?.id === id ? null : next);
  }

  return {
    approve,
    /** Follows a link only once the change that leaving a field began is saved. */
    async follow(event) {
      if (!session.pending) return;
      event.preventDefault();
      const { hash } = event.currentTarget;
      if (await session.settled()) location.hash = hash;
    },
    next: () => step("after"),
    previous: () => step("before"),
    withdraw: () =>
      session.change("PATCH", "", { body: () => ({ approved: false }), news: "Withdrew the approval." }),
    async undo() {
      if ((await saved()) && session.figure.can_undo) {
        await session.change("POST", "/undo", { measures: true, news: "Undone." });
      }
    },
  };
}

/** All need Ctrl or Command, so that none clashes with typing or with a screen reader's keys. */
export function listenForKeys(actions, signal) {
  const keys = { Enter: actions.approve, ".": actions.next, ",": actions.previous, z: actions.undo };
  const onkeydown = (event) => {
    const action = (event.ctrlKey || event.metaKey) && !event.altKey && keys[event.key];
    const { target } = event;
    const typing =
      target.matches("input, textarea") && (target.form || target.value !== String(target.live?.value));
    if (!action || (action === actions.undo && (typing || event.shiftKey))) return;
    event.preventDefault();
    if (!event.repeat) action(); // a key held down must not approve figures unseen
  };
  document.addEventListener("keydown", onkeydown, { signal });
}
