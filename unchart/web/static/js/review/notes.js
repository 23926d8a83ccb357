// What is said about a figure: the reasons to look at it, its history, and the keys.

import { h } from "../dom.js";
import { count } from "../words.js";
import { reasonId } from "./marks.js";
import { bringIntoView } from "./viewport.js";

const KEYS = [
  ["Ctrl+Enter", "approve, and go to the next figure"],
  ["Ctrl+. and Ctrl+,", "go to the next and the previous"],
  ["Ctrl+Z and Ctrl+Shift+Z", "undo and redo"],
  ["Arrows, with Shift", "move in the table, and select"],
  ["F2, Escape", "edit a cell in place, drop the edit"],
  ["Enter, Tab", "keep what was typed, and go down or right"],
  ["Delete", "mark the selected cells as having no data"],
  ["Alt+Enter, Alt+Delete", "insert a row, delete rows"],
  ["Alt+↑ and Alt+↓", "move rows"],
  ["+, − and 0, arrows", "zoom and pan, while the image has the focus"],
];

export function reasons(session) {
  const { figure } = session;
  const item = ({ text, spot }, index) => {
    const id = reasonId(index);
    const lit = session.lit === id;
    const onclick = () => {
      session.lit = lit ? null : id;
      if (session.layout) bringIntoView(session, spot);
      session.redraw();
    };
    const button = { class: "small", "aria-pressed": lit, "aria-describedby": id, onclick };
    return h("li", null, h("span", { id }, text), spot && h("button", button, "Show where"));
  };
  return (
    figure.reasons.length > 0 &&
    h(
      "section",
      { id: "reasons", tabindex: 0, class: `note reasons ${figure.approved ? "info" : "warn"}` },
      h("h2", null, figure.approved ? "Approved despite this" : "Check this"),
      h("ul", null, figure.reasons.map(item)),
    )
  );
}

export function historyCard({ history }) {
  const undone = new Set();
  for (const { id, undoes } of history) if (!undone.has(id)) undone.add(undoes);
  const when = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const item = ({ id, author, summary, own, created_at: seconds }) =>
    h(
      "li",
      null,
      h("strong", null, author),
      ` ${summary}`,
      !own && ", where the image appears again",
      undone.has(id) && " (undone)",
      h("span", { class: "quiet" }, ` · ${when.format(1000 * seconds)}`),
    );
  return (
    history.length > 0 &&
    h(
      "details",
      { id: "history", class: "card" },
      h("summary", null, `History: ${count(history.length, "change")}`),
      h("ol", { class: "plain" }, history.map(item)),
    )
  );
}

export function keysCard() {
  const line = ([keys, does]) => h("tr", null, h("th", { scope: "row" }, keys), h("td", null, does));
  return h("details", { id: "keys", class: "quiet" }, h("summary", null, "Keys"), h("table", null, h("tbody", null, KEYS.map(line))));
}
