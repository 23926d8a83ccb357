// Thumbnails of the figures that match some filters, a page at a time.

import { apiAddress, get, queryString } from "./api.js";
import { field, h, render, select } from "./dom.js";
import { nameThePage } from "./notices.js";
import { KINDS, STATUSES, count, figureName, figurePlace, jobName, statusBadge } from "./words.js";

const TITLES = { review: "To review", undescribed: "Without alt text" };
const NOTHING = {
  review: "Nothing is waiting for review.",
  undescribed: "Every image in the books has alt text, or is decorative.",
};
const MOST_COUNTED = 1000;
const JOBS_OFFERED = 50;
const TYPING_SECONDS = 0.25;

export async function showFigures({ root, query, signal }) {
  const { after, before, ...chosen } = query;
  const title = TITLES[chosen.queue] ?? "Figures";
  nameThePage(title);
  let place = { after, before };
  let [page, jobs, asked, typing] = [null, [], 0, null];

  async function load() {
    const turn = ++asked;
    const found = await get("figures", { ...chosen, ...place }, signal);
    if (turn !== asked) return;
    page = found;
    draw();
  }

  async function filter(name, value) {
    if (signal.aborted) return;
    [chosen[name], place] = [value, {}];
    history.replaceState(null, "", `#/figures${queryString(chosen)}`);
    await load();
  }

  function filters() {
    const choice = (label, name, options) => {
      const onchange = ({ target }) => filter(name, target.value);
      return field(label, select({ value: chosen[name] ?? "", onchange }, [["", "All"], ...options]));
    };
    const oninput = ({ target }) => {
      clearTimeout(typing);
      typing = setTimeout(() => filter("search", target.value), 1000 * TYPING_SECONDS);
    };
    const named = new Map(jobs.map((job) => [String(job.job_id), `${job.job_id}: ${jobName(job)}`]));
    if (chosen.job && !named.has(chosen.job)) named.set(chosen.job, `Job ${chosen.job}`);
    const placeholder = "A title, label, caption or file name";
    const search = { type: "search", maxlength: 200, placeholder, value: chosen.search ?? "", oninput };
    return h(
      "div",
      { class: "row filters", role: "search" },
      field("Search", h("input", search), "grow"),
      choice("Job", "job", [...named]),
      choice("Kind", "kind", Object.entries(KINDS)),
      chosen.queue !== "review" && choice("Status", "status", Object.entries(STATUSES)),
    );
  }

  function draw() {
    const { figures, remaining } = page;
    const link = (text, path, more, look = "") =>
      h("a", { class: `button ${look}`, href: `#/${path}${queryString({ ...chosen, ...more })}` }, text);
    const narrowed = chosen.search || chosen.kind || chosen.status;
    const [first, last] = [figures[0]?.id, figures.at(-1)?.id];
    const [earlier, later] = place.before ? [remaining > 0, true] : [!!place.after, remaining > 0];
    render(
      root,
      h(
        "div",
        { class: "heading" },
        h("h1", { tabindex: -1 }, title),
        h("p", { class: "quiet grow", role: "status" }, tally(page, place.before)),
        chosen.queue && first && link("Start reviewing", `figures/${first}`, {}, "primary"),
      ),
      filters(),
      first
        ? h("ul", { class: "plain tiles" }, figures.map((figure) => tile(figure, chosen)))
        : h("p", { class: "card empty" }, (!narrowed && NOTHING[chosen.queue]) || "No figure matches."),
      h(
        "div",
        { class: "row" },
        earlier && link("Previous page", "figures", { before: first }),
        later && link("Next page", "figures", { after: last }),
      ),
    );
  }

  await load();
  get("jobs", { limit: JOBS_OFFERED }, signal).then((overview) => {
    jobs = overview.jobs;
    draw();
  });
}

function tally({ figures, remaining }, backwards) {
  const more = remaining < MOST_COUNTED ? remaining : "1,000 or more";
  const rest = remaining ? `, and ${more} ${backwards ? "before" : "after"} them` : "";
  return count(figures.length, "figure") + rest;
}

function tile(figure, chosen) {
  const src = apiAddress(`images/${figure.image_hash}`, { small: true });
  return h(
    "li",
    { id: `figure-${figure.id}` },
    h(
      "a",
      { class: "card tile", href: `#/figures/${figure.id}${queryString(chosen)}` },
      figure.status === "failed"
        ? h("span", { class: "thumb" }, "No preview")
        : h("img", { class: "thumb", loading: "lazy", alt: "", src }),
      h(
        "div",
        { class: "stack" },
        h("strong", null, shortened(figureName(figure))),
        h("span", { class: "quiet" }, figurePlace(figure)),
        h("div", { class: "row quiet" }, statusBadge(figure), KINDS[figure.kind]),
      ),
    ),
  );
}

const shortened = (text) => (text.length > 90 ? `${text.slice(0, 89)}…` : text);
