// Controls that several parts of the review share.

import { h } from "../dom.js";

/** An input whose content lives in `values[name]` until its form is sent. */
export function draftInput(values, name, properties = {}) {
  const oninput = ({ target }) => (values[name] = target.value);
  return h("input", { value: values[name] ?? "", oninput, ...properties });
}

export function form(onsubmit, ...children) {
  const submit = (event) => {
    event.preventDefault();
    return onsubmit(event.currentTarget);
  };
  return h("form", { class: "stack", onsubmit: submit }, children);
}

/** A scrolling table with these headings, and a last column for the buttons that delete. */
export function sheet(label, headings, rows) {
  const last = h("th", { scope: "col" }, h("span", { class: "unseen" }, "Delete"));
  const heading = ([text, look]) => h("th", { scope: "col", class: look }, text);
  return h(
    "div",
    { class: "sheet" },
    h(
      "table",
      { "aria-label": label },
      h("thead", null, h("tr", null, headings.map(heading), last)),
      h("tbody", null, rows),
    ),
  );
}

/** A row that lights its place in the image, with the arrow keys as in a spreadsheet. */
export function sheetRow(session, id, name, cells, remove) {
  const choose = () => session.chosen !== id && session.show({ chosen: id });
  const onkeydown = (event) => {
    const step = { ArrowUp: "previous", ArrowDown: "next" }[event.key];
    if (!step || event.target.tagName !== "INPUT") return;
    event.preventDefault();
    const column = event.target.closest("td").cellIndex;
    const input = event.currentTarget[`${step}ElementSibling`]?.cells[column].firstChild;
    input?.focus();
    input?.select();
  };
  const onclick = async () => {
    await remove();
    if (document.activeElement === document.body) document.getElementById("tool").focus();
  };
  const button = h("button", { class: "remove", "aria-label": `Delete ${name}`, onclick, onfocus: choose }, "×");
  const lit = session.chosen === id;
  for (const control of cells.flatMap((cell) => [...cell.children])) {
    control.onfocus = control.live.onfocus = choose;
  }
  return h("tr", { id, class: lit && "chosen", onclick: choose, onkeydown }, cells, h("td", null, button));
}
