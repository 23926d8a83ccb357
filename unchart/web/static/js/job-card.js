// One job: its progress, its failures and what can be done with it.

import { download, queryString, send } from "./api.js";
import { h } from "./dom.js";
import { picker } from "./drop.js";
import { complain, tell } from "./notices.js";
import { replaceFailed, resumeUpload } from "./upload.js";
import { badge, count, duration, jobName, number } from "./words.js";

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

const notes = new Map(); // on each job's latest download
let toDelete = null;

export const isActive = (job) => job.state === "listing" || job.state === "running";

export function jobCard(job, { books = [], limit, refresh }) {
  const [state, tone] = stateOf(job);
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
    job.failures.length > 0 && failures(job, limit),
    actions(job, refresh),
    downloads(job, books, refresh),
  );
}

function stateOf(job) {
  if (job.state === "running" && job.stages.upload) return ["Uploading", "info"];
  return job.state === "done" && job.failed ? [`Done, ${number(job.failed)} failed`, "warn"] : STATES[job.state];
}

function facts(job) {
  const fact = (name, value) => h("div", null, h("dt", null, name), h("dd", null, value));
  return h(
    "dl",
    { class: "facts" },
    fact("Figures", `${number(job.done)} of ${number(job.total)}`),
    job.stages.upload > 0 && fact("Files to come", number(job.stages.upload)),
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

function failures(job, limit) {
  const cause = ({ error, count: many, figures }) => {
    const link = ({ figure_id, name }, index) => [
      index > 0 && ", ",
      h("a", { class: "path", href: `#/figures/${figure_id}?job=${job.job_id}&status=failed` }, name),
    ];
    const all = `#/figures${queryString({ job: job.job_id, status: "failed", error })}`;
    const rest = many > figures.length && [" and ", h("a", { href: all }, `${number(many - figures.length)} more`)];
    return h("li", null, h("strong", null, `${count(many, "figure")}: `), error, h("p", null, figures.map(link), rest));
  };
  const take = (files) => replaceFailed(job.job_id, files, limit);
  const inFolders = job.failures.some(({ figures }) => figures.some(({ name }) => name.includes("/")));
  return h(
    "div",
    { class: "note bad stack" },
    h("ul", { class: "stack", "aria-label": "Failures" }, job.failures.map(cause)),
    job.name.startsWith("upload:") &&
      job.state !== "cancelled" &&
      h(
        "div",
        { class: "row" },
        picker("Upload failed files again", take, { look: "small" }),
        inFolders && picker("Find them in their folder", take, { folder: true, look: "small" }),
      ),
  );
}

function actions(job, refresh) {
  const [id, path] = [job.job_id, `jobs/${job.job_id}`];
  const link = (text, query, look = "") =>
    h("a", { class: `button small ${look}`, href: `#/figures?job=${id}${query}` }, text);
  const button = (text, act, look = "") => {
    const onclick = async () => {
      await act();
      await refresh();
    };
    return h("button", { class: `small ${look}`, onclick }, text);
  };
  const cancel = async () => {
    await send("POST", `${path}/cancel`);
    tell(`Job ${id} was cancelled.`);
  };
  const retry = async () => {
    const { queued } = await send("POST", `${path}/retry`);
    tell(retried(job, queued, resumeUpload(id)));
  };
  const remove = async () => {
    tell(`Deleting job ${id}…`);
    const [note] = await send("DELETE", path);
    tell(`Job ${id} was deleted.`);
    if (note) complain(`Job ${id} was deleted. ${note}`);
    document.getElementById("main").focus({ preventScroll: true });
  };
  const [stopped, asked] = [job.state === "cancelled", toDelete === id];
  return [
    h(
      "div",
      { class: "row job-actions" },
      job.needs_review > 0 && link(`Review ${number(job.needs_review)}`, "&queue=review", "primary"),
      link("Figures", ""),
      isActive(job)
        ? button("Cancel", cancel)
        : (stopped || job.failed > 0) && button(stopped ? "Resume" : "Retry failures", retry),
      h("span", { class: "grow" }),
      button(asked ? "Keep the job" : "Delete…", () => (toDelete = asked ? null : id)),
    ),
    asked &&
      h(
        "div",
        { class: "note bad row", role: "alert" },
        h("span", { class: "grow" }, "Its results and stored images go for good. Corrections and approvals stay."),
        button(`Delete job ${id}`, remove),
      ),
  ];
}

function retried(job, queued, resent) {
  const done = [
    job.state === "cancelled" && `Job ${job.job_id} goes on.`,
    queued > 0 && `Queued ${count(queued, "failed figure")}.`,
    resent > 0 && `Sending ${count(resent, "file")}.`,
  ].filter(Boolean);
  return done.join(" ") || "Nothing was queued: no copy of the failed files is stored. Upload or ingest them again.";
}

function downloads(job, books, refresh) {
  const file = (text, name) => {
    const onclick = async () => {
      tell("Preparing the download…");
      const lines = await download(`jobs/${job.job_id}/${name}`);
      notes.set(job.job_id, lines.length && { text, lines });
      tell(lines[0] ?? "Downloaded.");
      await refresh();
    };
    return h("button", { class: "small", onclick }, h("span", { "aria-hidden": true }, "↓"), text);
  };
  const described = books.map(({ id, source, format }) => {
    const name = books.length > 1 ? source : format.toUpperCase();
    return [
      file(`Described ${name}`, `books/${id}/described.${format}`),
      file(`${name} as a web page`, `books/${id}/described.html`),
    ];
  });
  const note = notes.get(job.job_id) || null;
  return [
    h(
      "div",
      { class: "row" },
      file("Tables, CSV", "tables.csv"),
      file("JSON Lines", "tables.jsonl"),
      file("Review workbook", "review.xlsx"),
      books.length <= BOOKS_IN_A_ROW && described,
      job.state !== "done" && h("span", { class: "quiet" }, "The job is not done: these hold only what is read so far."),
    ),
    books.length > BOOKS_IN_A_ROW &&
      h(
        "details",
        null,
        h("summary", null, "Described books"),
        h("div", { class: "row" }, described),
        h("p", { class: "quiet" }, `To write them all at once: unchart describe ${job.job_id} -o FOLDER`),
      ),
    note &&
      h(
        "div",
        { class: "note info" },
        h("strong", null, `Your download: ${note.text}`),
        note.lines.map((line) => h("p", null, line)),
      ),
  ];
}
