// The review of one figure: the image on one side, and all that can be corrected on the other.

import { queryString } from "../api.js";
import { h, render, select } from "../dom.js";
import { nameThePage } from "../notices.js";
import { KINDS, confidenceBadge, figureName, figurePlace, statusBadge } from "../words.js";
import { button } from "./controls.js";
import { Cursor } from "./cursor.js";
import { placeInput } from "./grid.js";
import { listenForKeys, moves } from "./moves.js";
import { historyCard, keysCard, reasons } from "./notes.js";
import { sessionFor } from "./session.js";
import { stageCard } from "./stage.js";
import { hasNumbers, hasTable, tableCard } from "./table.js";
import { toolOf } from "./tools.js";
import { nextStep } from "./undo.js";
import { wording } from "./wording.js";

export async function showReview({ root, id, query, signal }) {
  const session = sessionFor(id);
  const actions = moves(session, query, signal);
  let [drawing, again] = [false, false];

  /** Drawing can blur a field, whose saving asks for another drawing. */
  function draw() {
    again = true;
    if (drawing || signal.aborted) return;
    drawing = true;
    try {
      while (again) {
        again = false;
        drawOnce();
      }
    } finally {
      drawing = false;
    }
  }

  function drawOnce() {
    const { figure, saver } = session;
    const cursor = hasTable(figure) ? new Cursor(session) : null;
    const tool = toolOf(session);
    nameThePage(figureName(figure));
    render(
      root,
      heading(session, actions, query),
      h(
        "div",
        { class: "review", "aria-busy": saver.outbox.length > 0 },
        h("div", { class: "card picture" }, stageCard(session, cursor), reasons(session), aboutTheImage(session)),
        h(
          "div",
          { class: "stack beside" },
          tool.card && h("section", { id: `tool-${tool.label}`, class: "card stack", "aria-label": tool.label }, tool.card(session)),
          hasNumbers(figure) && tableCard(session, cursor),
          (figure.image_hash || figure.location) && wording(session),
          historyCard(figure),
          keysCard(),
        ),
      ),
    );
    if (cursor) placeInput(session, cursor);
    session.reveal = false;
    const frame = document.getElementById("frame");
    if (frame) sizes.observe(frame);
  }

  const sizes = new ResizeObserver(([{ contentRect: { width, height } }]) => {
    if (!width || String(session.stageSize) === String([width, height])) return;
    session.stageSize = [width, height];
    requestAnimationFrame(draw);
  });
  signal.addEventListener("abort", () => sizes.disconnect());
  root.className = "reviewing";
  await session.load();
  if (signal.aborted) return;
  session.attach(draw, signal);
  draw();
  listenForKeys(session, actions, signal);
  const [unsent] = Object.keys(session.work.drafts);
  document.getElementById(unsent ?? (query.queue === "undescribed" && "alt_text"))?.focus();
  session.saver.loadLayout().then(draw);
}

function heading({ figure, saver }, actions, query) {
  const keyed = (text, action, keys, more) => button(text, action, { "aria-keyshortcuts": keys, ...more });
  const back = (text, way, keys) => {
    const deed = nextStep(way)?.deed;
    return h("button", { onclick: actions[way], title: deed && `${text}: ${deed}`, "aria-keyshortcuts": keys, "aria-disabled": !deed }, text);
  };
  const redesign = `#/figures/${figure.id}/redesigns${queryString(query)}`;
  const hint = h("kbd", { "aria-hidden": true }, "Ctrl ↵");
  const waiting = saver.stalled && saver.outbox.length > 0;
  return h(
    "div",
    { class: "heading" },
    h(
      "div",
      { class: "grow" },
      h("h1", { tabindex: -1 }, figureName(figure)),
      h(
        "div",
        { class: "row tight" },
        statusBadge(figure),
        confidenceBadge(figure),
        h("span", { role: "status" }, waiting && h("span", { class: "badge bad" }, "Not saved yet: the server does not answer")),
        h("span", { class: "quiet path" }, `Figure ${figure.id} · ${figurePlace(figure)}`),
      ),
    ),
    h("div", { class: "joined" }, back("Undo", "undo", "Control+Z"), back("Redo", "redo", "Control+Shift+Z")),
    h("div", { class: "joined" }, keyed("Previous", actions.previous, "Control+,"), keyed("Next", actions.next, "Control+.")),
    figure.charts.some((chart) => chart.rows.length) &&
      h("a", { class: "button", href: redesign, onclick: actions.follow }, "Redesign"),
    figure.approved
      ? button("Withdraw approval", actions.withdraw)
      : keyed(["Approve and next", hint], actions.approve, "Control+Enter", { class: "primary" }),
  );
}

function aboutTheImage(session) {
  const { kind, caption } = session.figure;
  // A button, because the arrow keys change a list's value at each step.
  const chosen = session.work.kind ?? kind;
  const onchange = ({ target }) => session.show({ kind: target.value });
  const change = async () => {
    await session.flush();
    await session.change("PUT", "/kind", { kind: chosen }, { strict: true, measures: true });
    session.show({ kind: null, cursor: null, blanks: {} });
  };
  return h(
    "div",
    { id: "about", class: "row tight" },
    h("p", { class: "quiet grow" }, caption),
    kind && [
      select({ class: "small", "aria-label": "Kind", value: chosen, onchange }, Object.entries(KINDS)),
      button("Read as this kind", change, { class: "small", "aria-disabled": chosen === kind }),
    ],
  );
}
