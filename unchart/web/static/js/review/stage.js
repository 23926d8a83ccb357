// The image, with its tools, what is drawn over it, and the pointer and keys that work on it.

import { apiAddress } from "../api.js";
import { h, render } from "../dom.js";
import { button } from "./controls.js";
import { finishTyping } from "./grid.js";
import { marks, spots, tags } from "./marks.js";
import { hasTable } from "./table.js";
import { TOOLS, toolOf } from "./tools.js";
import { bringIntoView, magnify, pan, pointOf, unitOf, viewOf, zoom } from "./viewport.js";

const DRAG = 4; // pixels of the screen; a shorter one is a click
const ZOOM_STEP = 1.5;
const PAN_STEP = 60;
const FORMS = ["position", "scale", "text"];

const isShown = (layer) => localStorage.getItem(`hide-${layer}`) == null;

export function stageCard(session, cursor) {
  const { figure, layout } = session;
  if (!figure.kind) return h("p", { class: "note bad" }, figure.error);
  const href = apiAddress(`images/${figure.image_hash}`);
  const label = figure.alt_text.once_approved ?? figure.present_alt_text ?? "Not yet described";
  if (!layout) return h("div", { class: "frame" }, h("img", { src: href, alt: label }));
  if (session.reveal && cursor?.row?.box) bringIntoView(session, cursor.row.box);
  const [tool, unit, chosen] = [toolOf(session), unitOf(session), cursor?.row?.id];
  const image = () => h("image", { href, width: layout.width, height: layout.height, preserveAspectRatio: "none" });
  const over = hasTable(figure) && tool !== TOOLS.texts;
  const form = tool.form?.(session);
  const properties = { id: "stage", role: "img", "aria-label": label, tabindex: 0, viewBox: viewOf(session).join(" ") };
  return [
    toolbar(session, tool),
    h(
      "div",
      { id: "frame", class: "frame" },
      h(
        "svg",
        { ...properties, class: tool === TOOLS.move ? "moving" : "placing", ...pointing(session, tool), ...keys(session) },
        image(),
        h("g", null, isShown("marks") && spots(session, unit)),
        h("g", null, over && isShown("marks") && marks(session, unit, chosen)),
        h("g", null, over && isShown("tags") && tags(session, unit, chosen)),
        h("g", null, tool.layer?.(session, unit)),
        h("g", { id: "ghost" }, session.ghost?.()),
      ),
      h("div", { id: "loupe", "aria-hidden": true }, h("svg", null, image())),
    ),
    h(
      "div",
      { id: "help", class: "row tight" },
      h("p", { class: "quiet grow" }, tool.help(session)),
      form && h("details", { id: "typed", open: !!session.work.drafts.position }, h("summary", null, "Type a position"), form),
    ),
  ];
}

function toolbar(session, current) {
  const take = (tool) => () => {
    for (const form of FORMS) delete session.work.drafts[form];
    if (finishTyping(session)) session.show({ tool });
  };
  const tools = Object.entries(TOOLS).filter(([, tool]) => tool.fits(session));
  const toggle = (layer, label) => {
    const onclick = () => {
      if (isShown(layer)) localStorage.setItem(`hide-${layer}`, "");
      else localStorage.removeItem(`hide-${layer}`);
      session.redraw();
    };
    return h("button", { class: "small", "aria-pressed": isShown(layer), onclick }, label);
  };
  const zoomer = (label, text, factor) =>
    h("button", { class: "small", "aria-label": label, title: label, onclick: () => zoom(session, factor) }, text);
  const toolButton = ([name, tool]) => button(tool.label, take(name), { class: "small", "aria-pressed": tool === current });
  return h(
    "div",
    { class: "row tight" },
    tools.length > 1 && h("div", { class: "joined", role: "group", "aria-label": "Tool" }, tools.map(toolButton)),
    h("div", { class: "row tight spacer" }, current.options?.(session)),
    hasTable(session.figure) && h("div", { class: "joined", role: "group", "aria-label": "Show" }, toggle("marks", "Marks"), toggle("tags", "Tags")),
    h(
      "div",
      { class: "joined", role: "group", "aria-label": "Zoom" },
      zoomer("Zoom out", "−", 1 / ZOOM_STEP),
      zoomer("Fit the image", "Fit", 1e-6),
      zoomer("Zoom in", "+", ZOOM_STEP),
    ),
  );
}

function keys(session) {
  const [step, by] = [PAN_STEP, (factor) => () => zoom(session, factor)];
  const slide = (across, down) => () => pan(session, across, down);
  const actions = {
    ...{ "+": by(ZOOM_STEP), "=": by(ZOOM_STEP), "-": by(1 / ZOOM_STEP), 0: by(1e-6) },
    ...{ ArrowLeft: slide(-step, 0), ArrowRight: slide(step, 0), ArrowUp: slide(0, -step), ArrowDown: slide(0, step) },
  };
  const onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  };
  return { onkeydown };
}

/** A press becomes a click, a drag that the tool takes, or a pan. */
function pointing(session, tool) {
  const at = (event) => pointOf(event, session.layout);
  const haunt = (ghost) => {
    session.ghost = ghost;
    render(document.getElementById("ghost"), ghost?.());
  };
  return {
    onwheel(event) {
      event.preventDefault();
      zoom(session, Math.exp(-event.deltaY / (event.deltaMode ? 12 : event.ctrlKey ? 100 : 400)), at(event));
    },
    onmousedown: (event) => event.preventDefault(), // the focus stays in the table
    onpointerdown(event) {
      if (event.button > 1) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      session.press = { first: event, last: event, start: at(event), target: event.target };
    },
    onpointermove(event) {
      const { press } = session;
      if (press && !press.moved && Math.hypot(event.x - press.first.x, event.y - press.first.y) > DRAG) {
        press.moved = true;
        press.drag = !press.first.button && tool.grab?.(session, press.start, press.target);
      }
      const point = at(event);
      if (press?.drag) haunt(() => press.drag.ghost(point, unitOf(session)));
      else if (press?.moved) pan(session, press.last.x - event.x, press.last.y - event.y);
      if (press?.moved) press.last = event;
      magnify(session, press?.drag || (tool.precise && !press?.moved) ? point : null);
    },
    async onpointerup(event) {
      const { press } = session;
      [session.press, session.clicked] = [null, press?.moved ? null : press];
      if (press?.drag) await press.drag.drop(at(event));
      if (session.ghost && !session.press) haunt(null);
    },
    onclick(event) {
      const { clicked } = session;
      if (clicked && event.detail < 2) return tool.click?.(session, clicked.start, clicked.target);
    },
    onpointercancel() {
      session.press = null;
      haunt(null);
    },
    onpointerleave: () => magnify(session, null),
  };
}
