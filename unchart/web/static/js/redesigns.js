// The gallery of one stored figure.

import { address, apiAddress, changes, download, get, queryString } from "./api.js";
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

/** An edit may be saved after this view has opened, by the last view or by another tab. */
export async function showRedesigns({ root, id, query, signal }) {
  render(root, h("p", { class: "empty" }, "Drawing…"));
  let [version, queue] = [null, Promise.resolve()];

  async function refresh() {
    const [figure] = await Promise.all([get(`figures/${id}`, {}, signal), loadVega()]);
    if (figure.version === version) return;
    version = figure.version;
    const gallery = await get(`figures/${id}/redesigns`, {}, signal).catch((error) => {
      version = null;
      render(root, h("p", { class: "note bad" }, error.message));
      throw error;
    });
    const hadFocus = root.contains(document.activeElement);
    show(root, figure, gallery, query);
    if (hadFocus) root.querySelector("h1").focus({ preventScroll: true });
  }

  const inTurn = () => (queue = queue.then(refresh, refresh));
  changes.addEventListener("sent", inTurn, { signal });
  addEventListener("focus", inTurn, { signal });
  addEventListener("pageshow", inTurn, { signal });
  await inTurn();
}

function show(root, figure, gallery, query) {
  const [title, body] = [`Redesigns of ${gallery.title}`, h("div")];
  const look = showGallery(body, gallery, {
    image: apiAddress(`images/${figure.image_hash}`),
    look: JSON.parse(localStorage.getItem("look")) ?? {},
    keep: (chosen) => localStorage.setItem("look", JSON.stringify(chosen)),
  });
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
      h("a", { class: "button", href: `#/figures/${figure.id}${queryString(query)}` }, "Back to the figure"),
      h("button", { onclick: () => download(`figures/${figure.id}/redesigns.html`, look) }, "Download the gallery"),
    ),
    body,
  );
}
