// Thumbnails of the figures that match some filters, a page at a time.

import { apiAddress, get, queryString } from "./api.js";
import { field, h, render, select } from "./dom.js";
import { nameThePage } from "./notices.js";
import { listQuery } from "./review/moves.js";
import { KINDS, STATUSES, confidenceBadge, count, figureName, figurePlace, jobName, statusBadge } from "./words.js";

const TITLES = { review: "To review", undescribed: "Without alt text" };
const YES_OR_NO = [
  ["true", "Yes"],
  ["false", "No"],
];
const MOST_COUNTED = 1000;
const JOBS_OFFERED = 50;
const TYPING_SECONDS = 0.25;

export async function showFigures({ root, query, signal, from }) {
  const { after, before, ...chosen } = query;
  const cameFrom = Number(/^\/figures\/(\d+)/.exec(from)?.[1]);
  const left = cameFrom ? placeLeft(chosen) : null;
  const title = TITLES[chosen.queue] ?? "Figures";
  nameThePage(title);
  let place = left?.place ?? { after, before };
  let [page, coverage, jobs, asked, typing] = [null, null, [], 0, null];

  async function load() {
    const turn = ++asked;
    const found = await get("figures", { ...listQuery(chosen), ...place }, signal);
    const books = chosen.queue === "undescribed" && (await get("coverage", { job: chosen.job }, signal));
    if (turn !== asked) return;
    [page, coverage] = [found, books];
    draw();
  }

  /** To the figure that was shown last or, if that has left the list, to where the list was. */
  async function comeBack() {
    const tile = () => root.querySelector(`#figure-${cameFrom} a`);
    const steppedOut = !tile() && !chosen.queue && !chosen.search;
    if (steppedOut || !page.figures.length) {
      place = steppedOut ? { after: cameFrom - 1 } : {};
      await load();
    }
    history.replaceState(null, "", `#/figures${queryString({ ...chosen, ...place })}`);
    scrollTo(0, left?.scrolled ?? 0);
    (tile() ?? root.querySelector("h1")).focus({ preventScroll: !tile() });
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
      !chosen.queue && choice("Approved", "approved", YES_OR_NO),
      !chosen.queue && choice("Decorative", "decorative", YES_OR_NO),
      chosen.error && choice("Cause", "error", [[chosen.error, shortened(chosen.error)]]),
    );
  }

  function draw() {
    const { figures, remaining } = page;
    const link = (text, path, more, look = "") =>
      h("a", { class: `button ${look}`, href: `#/${path}${queryString({ ...chosen, ...more })}` }, text);
    const narrowed = chosen.search || chosen.kind || chosen.status || place.after || place.before;
    const [first, last] = [figures[0]?.id, figures.at(-1)?.id];
    const [earlier, later] = place.before ? [remaining > 0, true] : [!!place.after, remaining > 0];
    render(
      root,
      h(
        "div",
        { class: "heading" },
        h("h1", { tabindex: -1 }, title),
        h("p", { class: "quiet grow", role: "status" }, tally(page, place.before)),
        chosen.queue === "review" && first && link("Approve at a glance", "approve"),
        chosen.queue && first && link("Start reviewing", `figures/${first}`, {}, "primary"),
      ),
      filters(),
      coverage && gapsOf(coverage, chosen.job),
      first
        ? h("ul", { class: "plain tiles", onclick: () => notePlace(chosen, place) }, figures.map((figure) => tile(figure, chosen)))
        : h("p", { class: "card empty" }, (!narrowed && nothingIn(chosen.queue, coverage)) || "No figure matches."),
      h(
        "div",
        { class: "row" },
        earlier && link("Previous page", "figures", { before: first }),
        later && link("Next page", "figures", { after: last }),
      ),
    );
  }

  await load();
  if (cameFrom) await comeBack();
  get("jobs", { limit: JOBS_OFFERED }, signal).then((overview) => {
    jobs = overview.jobs;
    draw();
  });
}

function notePlace(chosen, place) {
  sessionStorage.setItem("list", JSON.stringify({ list: queryString(chosen), place, scrolled: scrollY }));
}

function placeLeft(chosen) {
  const left = JSON.parse(sessionStorage.getItem("list"));
  return left?.list === queryString(chosen) ? left : null;
}

function nothingIn(queue, coverage) {
  if (queue === "review") return "Nothing is waiting for review.";
  if (!coverage) return null;
  if (!coverage.opened) return "No book has been opened.";
  return coverage.unopened || coverage.unfinished
    ? "None of the images that were read lacks alt text."
    : "Every image in the books has alt text, or is decorative.";
}

/** The images that this list cannot know of. */
function gapsOf({ unopened, unfinished }, job) {
  const failures = h("a", { href: `#/figures${queryString({ job, status: "failed" })}` }, "See the failures");
  const gaps = [
    unopened > 0 && [`${count(unopened, "book")} could not be opened, so images are missing here. `, failures, ". "],
    unfinished && "Some files have not been read yet.",
  ];
  return gaps.some(Boolean) && h("p", { class: "note warn gaps" }, gaps);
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
        h("span", { class: "quiet path" }, figurePlace(figure)),
        h("div", { class: "row quiet" }, statusBadge(figure), confidenceBadge(figure), KINDS[figure.kind]),
      ),
    ),
  );
}

const shortened = (text) => (text.length > 90 ? `${text.slice(0, 89)}…` : text);
