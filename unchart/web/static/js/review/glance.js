// Many charts of the queue, each beside its redrawn table, to approve at a glance.

import { apiAddress, get, queryString } from "../api.js";
import { h, render } from "../dom.js";
import { complain, nameThePage } from "../notices.js";
import { confidenceBadge, count, figureName, statusBadge } from "../words.js";
import { coloursOf, swatch } from "./colours.js";
import { button } from "./controls.js";
import { lacksWords, listQuery } from "./moves.js";
import { redrawn } from "./redrawn.js";
import { sessionFor } from "./session.js";
import { FIRST_LINE, NAMES, NUMBERS, Sheet } from "./sheet.js";

const PAGE = 12;
const MOST_LINES = 200;

export async function showGlance({ root, query, signal }) {
  const { after, before, ...chosen } = { ...query, queue: "review" };
  nameThePage("Approve at a glance");
  const { figures, remaining } = await get("figures", { ...listQuery(chosen), after, limit: PAGE }, signal);
  const sessions = figures.map(({ id }) => sessionFor(id));
  await Promise.all(sessions.map((session) => session.load()));

  function draw() {
    if (signal.aborted) return;
    const link = (text, path, more) => h("a", { class: "button", href: `#/${path}${queryString({ ...chosen, ...more })}` }, text);
    const more = remaining > 0 && link("Next page", "approve", { after: figures.at(-1).id });
    render(
      root,
      h(
        "div",
        { class: "heading" },
        h("h1", { tabindex: -1 }, "Approve at a glance"),
        h("p", { class: "quiet grow" }, `${count(figures.length, "figure")}, the surest first${remaining ? `, and ${remaining} more` : ""}`),
        link("Back to the queue", "figures"),
      ),
      figures.length
        ? h("ul", { class: "plain glances" }, sessions.map((session) => card(session, chosen)))
        : h("p", { class: "card empty" }, "Nothing more is waiting for review."),
      h("div", { class: "row" }, more),
    );
  }

  for (const session of sessions) session.attach(draw, signal);
  draw();
}

function card(session, query) {
  const { figure } = session;
  const name = figureName(figure);
  const sheets = figure.charts.filter(({ rows }) => rows.length).map((panel) => new Sheet(panel));
  const coloured = (draw) => (sheet) => draw(sheet, coloursOf(session, sheet.panel));
  const decide = () => {
    if (!figure.approved && lacksWords(figure)) return complain("This one has no alt text yet. Mend it first.");
    return session.change("PATCH", "", { approved: !figure.approved }, { strict: true, now: true });
  };
  return h(
    "li",
    { id: `glance-${figure.id}`, class: `card stack ${figure.approved ? "approved" : ""}` },
    h(
      "div",
      { class: "row" },
      h("h2", { id: `name-${figure.id}`, class: "grow" }, name),
      figure.approved && statusBadge(figure),
      confidenceBadge(figure),
      h("a", { class: "button small", href: `#/figures/${figure.id}${queryString(query)}`, "aria-describedby": `name-${figure.id}` }, "Mend"),
      button(figure.approved ? "Withdraw" : "Approve", decide, {
        class: figure.approved ? "small" : "small primary",
        "aria-describedby": `name-${figure.id}`,
      }),
    ),
    h(
      "div",
      { class: "sides" },
      h("img", { src: apiAddress(`images/${figure.image_hash}`), alt: "The figure", loading: "lazy" }),
      h("div", { class: "drawings" }, sheets.map(coloured(redrawn))),
      sheets.length
        ? h("div", { class: "values", tabindex: 0, role: "region", "aria-label": `Values of figure ${figure.id}` }, sheets.map(coloured(table)))
        : h("p", { class: "quiet" }, "No values were read, so approval publishes words only."),
    ),
    h("p", { lang: !figure.alt_text.by_hand && figure.written_in }, figure.alt_text.once_approved),
    figure.book_alt === "kept" && h("p", { class: "quiet" }, "The book keeps its own alt text: ", h("q", null, figure.present_alt_text)),
    h("p", { class: "doubts" }, figure.reasons.map(({ text }) => text).join(" ")),
  );
}

function table(sheet, colour) {
  const columns = [...sheet.columns.entries()].filter(([, { series }]) => !series?.spare);
  const head = ([, { series, field }]) => {
    const name = field === "value" ? [series.name ?? "Value", series.unit && `(${series.unit})`] : [NAMES[field] ?? NUMBERS[field]];
    const key = field === "value" && swatch(colour(series.name));
    return h("th", { scope: "col", class: series && "number" }, key, name.filter(Boolean).join(" "));
  };
  const lines = [...sheet.lines.keys()].slice(FIRST_LINE, -1);
  const line = (l) => h("tr", null, columns.map(([c, { series }]) => h("td", { class: series && "number" }, sheet.textAt(l, c))));
  const more = lines.length > MOST_LINES && `, of which the first ${MOST_LINES} are shown`;
  return h(
    "table",
    null,
    h("caption", null, sheet.panel.title && `${sheet.panel.title}: `, count(lines.length, "row"), more),
    h("thead", null, h("tr", null, columns.map(head))),
    h("tbody", null, lines.slice(0, MOST_LINES).map(line)),
  );
}
