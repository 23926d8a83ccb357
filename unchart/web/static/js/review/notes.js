// What is said about a figure: the reasons to look at it, and its history.

import { h } from "../dom.js";
import { count } from "../words.js";
import { reasonId } from "./overlay.js";

export function reasons(session) {
  const { figure } = session;
  const item = ({ text, spot }, index) => {
    const id = reasonId(index);
    const lit = session.chosen === id;
    const onclick = () => session.show({ chosen: lit ? null : id });
    const button = { class: "small", "aria-pressed": lit, "aria-describedby": id, onclick };
    return h("li", null, h("span", { id }, text), spot && h("button", button, "Show where"));
  };
  return (
    figure.reasons.length > 0 &&
    h(
      "section",
      { class: `note reasons ${figure.approved ? "info" : "warn"}` },
      h("h2", null, figure.approved ? "Approved despite this" : "Check this"),
      h("ul", null, figure.reasons.map(item)),
    )
  );
}

export function historyCard({ history }) {
  const undone = new Set(history.map((entry) => entry.undoes));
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
      { class: "card" },
      h("summary", null, `History: ${count(history.length, "change")}`),
      h("ol", { class: "plain" }, history.map(item)),
    )
  );
}
