// The review of one figure: the image on one side, and all that can be corrected on the other.

import { queryString } from "../api.js";
import { h, render, select } from "../dom.js";
import { nameThePage } from "../notices.js";
import { KINDS, figureName, figurePlace, statusBadge } from "../words.js";
import { axis } from "./axis.js";
import { listenForKeys, moves } from "./moves.js";
import { historyCard, reasons } from "./notes.js";
import { stage } from "./overlay.js";
import { Session } from "./session.js";
import { hasNumbers, tables } from "./table.js";
import { MEASURED, texts } from "./texts.js";
import { wording } from "./wording.js";

const TOOLS = {
  table: { label: "Table", draw: tables, fits: () => true },
  texts: { label: "Texts", draw: texts, fits: ({ layout, figure }) => layout && figure.kind !== "other" },
  axis: {
    label: "Axis",
    draw: axis,
    fits: ({ layout, figure }) => layout && hasNumbers(figure) && !["pie", "radar"].includes(figure.kind),
  },
};

export async function showReview({ root, id, query, signal }) {
  const session = new Session(id, signal, draw);
  const actions = moves(session, query);

  function draw() {
    if (signal.aborted) return;
    const { figure } = session;
    if (!TOOLS[session.tab].fits(session)) session.tab = "table";
    nameThePage(figureName(figure));
    render(
      root,
      heading(session, actions, query),
      h(
        "div",
        { class: "review", "aria-busy": session.pending > 0 },
        h("div", { class: "card stack" }, stage(session), aboutTheImage(session)),
        h(
          "div",
          { class: "stack" },
          reasons(session),
          hasTools(figure) && tools(session),
          figure.image_hash || figure.location ? wording(session) : null,
          historyCard(figure),
          h("p", { class: "quiet" }, keysHelp()),
        ),
      ),
    );
  }

  await session.load();
  draw();
  listenForKeys(actions, signal);
  addEventListener("beforeunload", (event) => session.pending && event.preventDefault(), { signal });
  if (query.queue === "undescribed") document.getElementById("alt_text")?.focus();
  session.loadLayout().then(draw);
}

const hasTools = (figure) => figure.kind != null && figure.kind !== "other";

function heading({ figure }, actions, query) {
  const button = (text, onclick, keys, more) =>
    h("button", { onclick, "aria-keyshortcuts": keys, ...more }, text);
  const redesign = `#/figures/${figure.id}/redesigns${queryString(query)}`;
  const hint = h("kbd", { "aria-hidden": true }, "Ctrl ↵");
  return h(
    "div",
    { class: "heading" },
    h(
      "div",
      { class: "grow" },
      h("div", { class: "row" }, h("h1", { tabindex: -1 }, figureName(figure)), statusBadge(figure)),
      h("p", { class: "quiet" }, `Figure ${figure.id} · ${figurePlace(figure)}`),
    ),
    button("Previous", actions.previous, "Control+,"),
    button("Next", actions.next, "Control+."),
    button("Undo", actions.undo, "Control+Z", { "aria-disabled": !figure.can_undo }),
    figure.charts.some((chart) => chart.rows.length) &&
      h("a", { class: "button", href: redesign, onclick: actions.follow }, "Redesign"),
    figure.approved
      ? button("Withdraw approval", actions.withdraw)
      : button(["Approve and next", hint], actions.approve, "Control+Enter", { class: "primary" }),
  );
}

function aboutTheImage(session) {
  const { kind, caption } = session.figure;
  // A button, because the arrow keys change a list's value at each step.
  const chosen = session.draft.kind ?? kind;
  const onchange = ({ target }) => session.show({ draft: { ...session.draft, kind: target.value } });
  const onclick = async () => {
    if (chosen === kind) return;
    await session.change("PUT", "/kind", { ...MEASURED, body: () => ({ kind: chosen }) });
    session.show({ draft: {} });
  };
  return h(
    "div",
    { class: "row level" },
    h("p", { class: "quiet grow" }, caption),
    kind && [
      select({ "aria-label": "Kind", value: chosen, onchange }, Object.entries(KINDS)),
      h("button", { onclick, "aria-disabled": chosen === kind }, "Change kind"),
    ],
  );
}

function tools(session) {
  const names = Object.keys(TOOLS).filter((name) => TOOLS[name].fits(session));
  const open = (tab) => session.show({ tab, chosen: null, corner: null });
  const onkeydown = ({ key }) => {
    const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
    if (!step) return;
    open(names[(names.indexOf(session.tab) + step) % names.length]);
    document.getElementById(`tab-${session.tab}`).focus();
  };
  const tab = (name) => {
    const current = name === session.tab;
    const state = { "aria-selected": current, "aria-controls": "tool", tabindex: current ? 0 : -1 };
    return h("button", { id: `tab-${name}`, role: "tab", onclick: () => open(name), ...state }, TOOLS[name].label);
  };
  return h(
    "div",
    { class: "card stack" },
    h("div", { class: "tabs", role: "tablist", "aria-label": "What to correct", onkeydown }, names.map(tab)),
    h(
      "div",
      { id: "tool", role: "tabpanel", tabindex: -1, "aria-labelledby": `tab-${session.tab}` },
      h("div", { id: `tool-${session.tab}`, class: "stack" }, TOOLS[session.tab].draw(session)),
    ),
  );
}

function keysHelp() {
  const key = (keys, does) => [h("kbd", null, keys), ` ${does}`];
  return [
    "Changes are saved as you leave a field. ",
    key("Ctrl+Enter", "approves and moves on, "),
    key("Ctrl+.", "skips, "),
    key("Ctrl+,", "goes back, "),
    key("Ctrl+Z", "undoes."),
  ];
}
