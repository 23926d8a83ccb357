// The alt text and long description, which follow the table until someone writes them.

import { h } from "../dom.js";
import { badge } from "../words.js";
import { button, checkbox, savedField } from "./controls.js";

const MAX_ALT_TEXT = 250;

export function wording(session) {
  const { figure } = session;
  const length = figure.alt_text.once_approved?.length ?? 0;
  const mark = (decorative) => session.change("PATCH", "", { decorative });
  return h(
    "section",
    { id: "words", class: "card stack", "aria-label": "Words" },
    !figure.decorative && [
      words(session, "alt_text", "Alt text", { rows: 3, maxlength: 1000 }),
      length > MAX_ALT_TEXT &&
        h("p", { class: "note warn" }, `${length} characters. Past ${MAX_ALT_TEXT}, use the long description.`),
      figure.book_alt && bookChoice(session),
      h(
        "details",
        { id: "long", open: !!(session.work.drafts.long_description || session.work.clashes.long_description) },
        h("summary", null, "Long description"),
        words(session, "long_description", "Long description", { rows: 8, maxlength: 32000 }),
      ),
    ],
    checkbox("Decorative: screen readers should skip it", figure.decorative, mark, { id: "decorative" }),
  );
}

function bookChoice(session) {
  const { book_alt: state, present_alt_text: theirs, alt_text: ours } = session.figure;
  const choice = (replace, ...label) => {
    const onchange = () => session.change("PATCH", "", { replace_book_alt: replace }, { strict: true });
    const radio = { type: "radio", name: "book-alt", checked: replace === (state === "replaced"), onchange };
    return h("label", { class: "choice" }, h("input", radio), h("span", null, label));
  };
  return h(
    "fieldset",
    { class: "stack" },
    h("legend", null, "The book has alt text of its own. The described book gets"),
    choice(false, "the book's: ", h("q", null, theirs), ours.by_hand && " This withdraws what was written above."),
    choice(true, "the alt text above"),
  );
}

function words(session, key, label, size) {
  const { figure, work } = session;
  const { once_approved: text, by_hand: byHand } = figure[key];
  const seen = byHand ? text : null;
  const write = (value, was = seen) => {
    const chosen = key === "alt_text" && figure.book_alt === "replaced" ? { replace_book_alt: true } : {};
    return session.change("PATCH", "", { [key]: value, ...chosen }, { typed: value, seen: [[["words", key], was, value]] });
  };
  const settle = (action) => async () => {
    const mine = work.clashes[key];
    delete work.clashes[key];
    await action(mine);
    session.changed();
    document.getElementById(key).focus();
  };
  const generated = figure.kind && figure.kind !== "other";
  const lang = byHand ? null : figure.written_in;
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "row" },
      h("label", { for: key, class: "grow" }, h("strong", null, label)),
      byHand ? badge("Written by hand", "info") : generated && badge("Follows the table"),
      byHand && generated && button("Follow the table again", settle(() => write(null)), { class: "small" }),
    ),
    savedField(session, key, { tag: "textarea", value: text, seen, save: write, lang, ...size }),
    work.clashes[key] &&
      h(
        "div",
        { class: "note warn row clash" },
        h("p", { class: "grow" }, "Yours was not saved: ", h("q", null, work.clashes[key])),
        button("Use mine", settle(write), { class: "small" }),
        button("Discard mine", settle(() => {}), { class: "small" }),
      ),
  );
}
