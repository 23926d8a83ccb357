// The alt text and long description, which follow the table until someone writes them.

import { h } from "../dom.js";
import { badge } from "../words.js";

const MAX_ALT_TEXT = 250;

export function wording(session) {
  const { figure } = session;
  const onchange = ({ target: { checked } }) => {
    const news = checked ? "Marked decorative." : "No longer decorative.";
    return session.change("PATCH", "", { body: () => ({ decorative: checked }), news });
  };
  const held = figure.status !== "read" && figure.alt_text.text !== figure.alt_text.once_approved;
  const length = figure.alt_text.once_approved?.length ?? 0;
  return h(
    "div",
    { class: "card stack" },
    !figure.decorative && [
      words(session, "alt_text", "Alt text", { rows: 3, maxlength: 1000 }),
      length > MAX_ALT_TEXT &&
        h("p", { class: "note warn" }, `${length} characters. Past ${MAX_ALT_TEXT}, use the long description.`),
      held && h("p", { class: "quiet" }, "Until the figure is approved, books get its alt text without values."),
      figure.present_alt_text && h("p", { class: "quiet" }, `The book now says: “${figure.present_alt_text}”`),
      h(
        "details",
        { id: "long" },
        h("summary", null, "Long description"),
        words(session, "long_description", "Long description", { rows: 8, maxlength: 32000 }),
      ),
    ],
    h(
      "label",
      { id: "decorative", class: "row level" },
      h("input", { type: "checkbox", checked: figure.decorative, onchange }),
      "Decorative: screen readers should skip it",
    ),
  );
}

function words(session, key, label, size) {
  const { once_approved: text, by_hand: byHand } = session.figure[key];
  const write = (value, more) => session.change("PATCH", "", { body: () => ({ [key]: value }), ...more });
  const onchange = ({ target: { value: typed } }) => write(typed, { typed });
  const withdraw = async () => {
    await write(null, { news: `Withdrew the ${label.toLowerCase()}.` });
    document.getElementById(key).focus();
  };
  const generated = session.figure.kind && session.figure.kind !== "other";
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "row level" },
      h("label", { for: key, class: "grow" }, h("strong", null, label)),
      byHand ? badge("Written by hand", "info") : generated && badge("Follows the table"),
      byHand && generated && h("button", { class: "small", onclick: withdraw }, "Follow the table again"),
    ),
    h("textarea", { id: key, value: text ?? "", onchange, ...size }),
  );
}
