// What the page tells everyone, screen readers included.

import { h, render } from "./dom.js";

const NEWS_SECONDS = 5;
let timer, lasts;

export function tell(message) {
  const news = document.getElementById("news");
  news.replaceChildren(h("span", null, message));
  clearTimeout(timer);
  timer = setTimeout(() => news.replaceChildren(), 1000 * NEWS_SECONDS);
}

/** Stays until the next view or change; if `lasting`, as for unsaved words, until dismissed. */
export function complain(message, { lasting = false } = {}) {
  lasts = lasting;
  const dismiss = () => {
    clearProblem();
    document.getElementById("main").focus({ preventScroll: true });
  };
  render(
    document.getElementById("problem"),
    h("span", null, message),
    h("button", { class: "small", onclick: dismiss }, "Dismiss"),
  );
}

export function clearProblem() {
  document.getElementById("problem").replaceChildren();
}

export function clearStaleProblem() {
  if (!lasts) clearProblem();
}

export function nameThePage(title) {
  document.title = `${title} · unchart`;
}
