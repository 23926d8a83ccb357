// One job: its progress, its failures and what can be done with it.

import { download, send } from "./api.js";
import { h } from "./dom.js";
import { tell } from "./notices.js";
import { badge, count, duration, fileName, jobName, number } from "./words.js";

const STATES = {
  listing: ["Listing", "info"],
  running: ["Running", "info"],
  done: ["Done", "good"],
  cancelled: ["Cancelled", "warn"],
};
const STAGES = {
  List: ["walk", "list"],
  Fetch: ["fetch"],
  Unpack: ["unpack"],
  Classify: ["classify"],
  Detect: ["detect"],
  Extract: ["extract"],
};
const BOOKS_IN_A_ROW = 3;

export const isActive = (job) => job.state === "listing" || job.state === "running";

export function jobCard(job, books = [], refresh) {
  const [state, tone] = STATES[job.state];
  const id = `job-${job.job_id}`;
  return h(
    "article",
    { id, class: "card stack", "aria-labelledby": `${id}-name` },
    h(
      "div",
      { class: "row" },
      h("h2", { id: `${id}-name`, class: "grow" }, jobName(job)),
      h("span", { class: "quiet" }, `Job ${job.job_id}`),
      badge(state, tone),
    ),
    h("progress", { class: tone, max: job.total || 1, value: job.done, "aria-label": "Figures done" }),
    facts(job),
    isActive(job) && stages(job),
    job.problem && h("p", { class: "note warn" }, `Held up: ${job.problem}`),
    job.failures.length > 0 && failures(job),
    actions(job, books, refresh),
  );
}

function facts(job) {
  const fact = (name, value) => h("div", null, h("dt", null, name), h("dd", null, value));
  return h(
    "dl",
    { class: "facts" },
    fact("Figures", `${number(job.done)} of ${number(job.total)}`),
    fact("To review", number(job.needs_review)),
    fact("Failed", number(job.failed)),
    job.passed_over > 0 && fact("Other files", number(job.passed_over)),
    isActive(job) && fact("Rate", `${number(job.rate)} a second`),
    isActive(job) && fact("Time left", job.seconds_left ? duration(job.seconds_left) : "unknown"),
  );
}

function stages(job) {
  const items = Object.entries(STAGES).map(([name, keys]) => {
    const waiting = keys.reduce((sum, key) => sum + (job.stages[key] ?? 0), 0);
    return h("li", { class: waiting > 0 && "info" }, `${name} `, h("strong", null, number(waiting)));
  });
  return h("ol", { class: "plain stages", "aria-label": "Tasks at each stage" }, items);
}

function failures(job) {
  const cause = ({ error, count: many, example }) =>
    h("li", null, h("strong", null, `${count(many, "figure")}: `), `${error} (${example})`);
  return h("div", { class: "note bad" }, h("ul", { "aria-label": "Failures" }, job.failures.map(cause)));
}

function actions(job, books, refresh) {
  const path = `jobs/${job.job_id}`;
  const link = (text, query, look = "") =>
    h("a", { class: `button small ${look}`, href: `#/figures?job=${job.job_id}${query}` }, text);
  const act = (text, verb, news) => {
    const onclick = async () => {
      await send("POST", `${path}/${verb}`);
      tell(`Job ${job.job_id} ${news}.`);
      await refresh();
    };
    return h("button", { class: "small", onclick }, text);
  };
  const file = (text, name) => {
    const onclick = async () => {
      tell("Preparing the download…");
      await download(`${path}/${name}`);
    };
    return h("button", { class: "small", onclick }, h("span", { "aria-hidden": true }, "↓"), text);
  };
  const described = books.map(({ id, source }) =>
    file(`Described ${books.length > 1 ? fileName(source) : "EPUB"}`, `books/${id}/described.epub`),
  );
  const stopped = job.state === "cancelled";
  return [
    h(
      "div",
      { class: "row job-actions" },
      job.needs_review > 0 && link(`Review ${number(job.needs_review)}`, "&queue=review", "primary"),
      link("Figures", ""),
      isActive(job)
        ? act("Cancel", "cancel", "was cancelled")
        : (stopped || job.failed > 0) && act(stopped ? "Resume" : "Retry failures", "retry", "goes on"),
      h("span", { class: "grow" }),
      file("Tables, CSV", "tables.csv"),
      file("JSON Lines", "tables.jsonl"),
      file("Review workbook", "review.xlsx"),
      books.length <= BOOKS_IN_A_ROW && described,
    ),
    books.length > BOOKS_IN_A_ROW &&
      h(
        "details",
        null,
        h("summary", null, "Described EPUBs"),
        h("div", { class: "row" }, described),
        h("p", { class: "quiet" }, `To write them all at once: unchart describe ${job.job_id} -o FOLDER`),
      ),
  ];
}
