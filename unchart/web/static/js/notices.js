// What the page tells everyone, screen readers included.

import { h, render } from "./dom.js";

const NEWS_SECONDS = 5;
let timer;

export function tell(message) {
  const news = document.getElementById("news");
  news.replaceChildren(h("span", null, message));
  clearTimeout(timer);
  timer = setTimeout(() => news.replaceChildren(), 1000 * NEWS_SECONDS);
}

/** Stays until it is dismissed, since it may hold words that were not saved. */
export function complain(message) {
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

export function nameThePage(title) {
  document.title = `${title} · unchart`;
}
