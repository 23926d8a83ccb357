// Shows the view that the address names.

import { h, render } from "./dom.js";
import { showFigures } from "./figures.js";
import { showJobs } from "./jobs.js";
import { clearStaleProblem, complain, nameThePage } from "./notices.js";
import { showRedesigns } from "./redesigns.js";
import { showReference } from "./reference.js";
import { showGlance } from "./review/glance.js";
import { showReview } from "./review/view.js";

const VIEWS = [
  [/^\/figures\/(\d+)\/redesigns$/, showRedesigns],
  [/^\/figures\/(\d+)$/, showReview],
  [/^\/figures$/, showFigures],
  [/^\/approve$/, showGlance],
  [/^\/api$/, showReference],
  [/^/, showJobs],
];
const main = document.getElementById("main");
let leaving = new AbortController();

/** `from` is the path of the view before this one, if there was one. */
async function show(from) {
  clearStaleProblem();
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [path, search] = location.hash.slice(1).split("?");
  const query = Object.fromEntries(new URLSearchParams(search));
  const [pattern, view] = VIEWS.find(([pattern]) => pattern.test(path));
  markPlace(view === showJobs ? "jobs" : view === showGlance ? "figures" : path.split("/")[1], query.queue);
  const root = h("div");
  main.replaceChildren(root);
  try {
    await view({ root, query, signal, from, id: pattern.exec(path)[1] });
  } catch (error) {
    if (signal.aborted) return;
    nameThePage("Cannot be shown");
    const title = h("h1", { tabindex: -1 }, "This cannot be shown");
    render(root, h("div", { class: "stack" }, title, h("p", { class: "note bad" }, error.message)));
  }
  if (from != null && !signal.aborted && !root.contains(document.activeElement)) {
    root.querySelector("h1").focus();
  }
}

function markPlace(section, queue) {
  const here = `#/${section}${queue ? `?queue=${queue}` : ""}`;
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.hash === here ? "true" : null;
  }
}

const author = document.getElementById("author");
author.value = localStorage.getItem("author") ?? "";
author.oninput = () => localStorage.setItem("author", author.value);
document.querySelector(".skip").onclick = (event) => {
  event.preventDefault();
  main.focus();
};
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason.name !== "AbortError") complain(event.reason.message);
});
addEventListener("hashchange", ({ oldURL }) => show(new URL(oldURL).hash.slice(1).split("?")[0]));
show(null);
