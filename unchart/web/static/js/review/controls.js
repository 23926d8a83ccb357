// Controls that several parts of the review share.

import { h } from "../dom.js";

/** The second click of a double click does nothing: it would land on the next row or figure. */
export function button(label, action, properties = {}) {
  const onclick = (event) => {
    if (event.detail < 2 && !properties["aria-disabled"]) return action(event);
  };
  return h("button", { type: "button", onclick, ...properties }, label);
}

export function checkbox(label, checked, action, properties = {}) {
  const input = h("input", { type: "checkbox", checked, onchange: ({ target }) => action(target.checked) });
  return h("label", { class: "row choice", ...properties }, input, label);
}

/**
 * A field that calls `save(text, was)` when it is left. Until then its text is a draft, which
 * outlives a reload. `was` is what `seen` was when the typing began.
 */
export function savedField(session, key, { tag = "input", value, seen = value, save, ...properties }) {
  const { drafts } = session.work;
  const commit = () => {
    if (!drafts[key]) return;
    const { text, was } = drafts[key];
    delete drafts[key];
    if (text === (value ?? "")) session.changed();
    else save(text, was);
  };
  const oninput = ({ target }) => {
    drafts[key] = { was: seen ?? null, ...drafts[key], text: target.value };
    target.live.value = target.value;
    session.keep();
  };
  const onblur = () => void (document.hasFocus() && commit());
  const onkeydown = ({ key: pressed, isComposing }) => {
    if (pressed === "Enter" && tag === "input" && !isComposing) commit();
  };
  session.committers.set(key, commit);
  return h(tag, { id: key, value: drafts[key]?.text ?? value ?? "", oninput, onblur, onkeydown, ...properties });
}

/**
 * A form whose entries are the draft `key` from the first keystroke until it is sent or dropped.
 * Nothing is approved while it has one.
 */
export class DraftForm {
  constructor(session, key, fresh, unsent) {
    Object.assign(this, { session, key, values: session.work.drafts[key] ?? fresh });
    session.committers.set(key, () => {
      throw new Error(unsent);
    });
  }

  set(changes) {
    this.session.work.drafts[this.key] = Object.assign(this.values, changes);
    this.session.changed();
  }

  drop() {
    delete this.session.work.drafts[this.key];
    this.session.changed();
  }

  input(name, properties = {}) {
    const oninput = ({ target }) => {
      target.live.value = target.value;
      this.set({ [name]: target.value });
    };
    const id = `${this.key}-${name}`;
    return h("input", { id, value: this.values[name] ?? "", required: true, autocomplete: "off", oninput, ...properties });
  }

  /** `send` resolves to whether the entries were saved. */
  draw(send, label, ...children) {
    const onsubmit = async (event) => {
      event.preventDefault();
      if (!this.session.saver.outbox.length && (await send(this.values))) this.drop();
    };
    const cancel = this.session.work.drafts[this.key] && button("Cancel", () => this.drop(), { class: "small" });
    const buttons = h("div", { class: "row" }, h("button", { class: "small primary" }, label), cancel);
    return h("form", { id: `${this.key}-form`, class: "stack", onsubmit }, children, buttons);
  }
}
