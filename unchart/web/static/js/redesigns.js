// The gallery of one stored figure.

import { address, apiAddress, download, get, queryString } from "./api.js";
import { h, render } from "./dom.js";
import { showGallery } from "./gallery.js";
import { nameThePage } from "./notices.js";

let vega;

/** Only this view needs it, and it is large. */
function loadVega() {
  vega ??= new Promise((onload, reject) => {
    const onerror = () => {
      vega = null;
      reject(new Error("The server does not answer."));
    };
    document.head.append(h("script", { src: address("vega.js"), onload, onerror }));
  });
  return vega;
}

export async function showRedesigns({ root, id, query, signal }) {
  render(root, h("p", { class: "empty" }, "Drawing…"));
  const [figure, gallery] = await Promise.all([
    get(`figures/${id}`, {}, signal),
    get(`figures/${id}/redesigns`, {}, signal),
    loadVega(),
  ]);
  const title = `Redesigns of ${gallery.title}`;
  const body = h("div");
  nameThePage(title);
  root.replaceChildren(
    h(
      "div",
      { class: "heading" },
      h(
        "div",
        { class: "grow" },
        h("h1", { tabindex: -1 }, title),
        h("p", { class: "quiet" }, "Ranked by how accurately people read them."),
      ),
      h("a", { class: "button", href: `#/figures/${id}${queryString(query)}` }, "Back to the figure"),
      h("button", { onclick: () => download(`figures/${id}/redesigns.html`) }, "Download the gallery"),
    ),
    body,
  );
  await showGallery(body, gallery, apiAddress(`images/${figure.image_hash}`));
}
