// The jobs, kept up to date, beside the drop zone and the workers.

import { get } from "./api.js";
import { h, render } from "./dom.js";
import { dropZone } from "./drop.js";
import { jobCard, isActive } from "./job-card.js";
import { nameThePage, tell } from "./notices.js";
import { uploading } from "./upload.js";
import { badge, count } from "./words.js";

const BUSY_SECONDS = 1;
const IDLE_SECONDS = 4;
const REST_RATIO = 10; // of the time that counting took, so that it takes little from the work
const BOOKS_SHOWN = 100;

export async function showJobs({ root, query, signal }) {
  nameThePage("Jobs");
  const books = new Map();
  let overview, trouble, timer;
  let asked = 0;

  function draw() {
    const limit = overview.max_upload_bytes;
    const cards = overview.jobs.map((job) => jobCard(job, { books: books.get(job.job_id)?.list, limit, refresh }));
    const older = `#/jobs?before=${overview.jobs.at(-1)?.job_id}`;
    render(
      root,
      h("div", { class: "heading" }, h("h1", { tabindex: -1 }, "Jobs")),
      h(
        "div",
        { class: "jobs" },
        h(
          "div",
          { class: "stack" },
          h(
            "div",
            { class: "stack", role: "status", hidden: !trouble && !overview.warnings.length },
            [trouble, ...overview.warnings].map((text) => text && h("p", { class: "note warn" }, text)),
          ),
          h("div", { class: "stack" }, dropZone(limit)),
          cards,
          !cards.length && h("p", { class: "empty" }, "No jobs yet. Each drop starts one."),
          overview.more && h("a", { class: "button", href: older }, "Older jobs"),
        ),
        workersCard(overview.workers),
      ),
    );
  }

  async function load() {
    const turn = ++asked;
    const fresh = await get("jobs", { before: query.before }, signal);
    await Promise.all(fresh.jobs.map(loadBooks));
    if (turn !== asked) return;
    for (const job of fresh.jobs) {
      const was = overview?.jobs.find((old) => old.job_id === job.job_id);
      if (was && was.done < job.done && job.state === "done") {
        tell(`Job ${job.job_id} is done: ${job.needs_review} to review, ${job.failed} failed.`);
      }
    }
    [overview, trouble] = [fresh, null];
  }

  async function loadBooks(job) {
    if (isActive(job) || books.get(job.job_id)?.total === job.total) return;
    const list = await get(`jobs/${job.job_id}/books`, { limit: BOOKS_SHOWN, pdfs: true }, signal);
    books.set(job.job_id, { total: job.total, list });
  }

  async function refresh() {
    const began = performance.now();
    await load().catch((error) => (trouble = `${error.message} Trying again.`));
    if (!signal.aborted) drawAndWait(performance.now() - began);
  }

  function drawAndWait(took) {
    draw();
    const seconds = overview.jobs.some(isActive) && !document.hidden ? BUSY_SECONDS : IDLE_SECONDS;
    clearTimeout(timer);
    timer = setTimeout(refresh, Math.max(1000 * seconds, Math.min(REST_RATIO * took, 15_000)));
  }

  await load();
  signal.addEventListener("abort", () => clearTimeout(timer));
  uploading.addEventListener("job", refresh, { signal });
  uploading.addEventListener("progress", draw, { signal });
  drawAndWait(0);
}

function workersCard(workers) {
  const line = (worker) =>
    h(
      "li",
      null,
      h(
        "div",
        { class: "row" },
        h("strong", { class: "grow" }, worker.device === "local" ? "Local pool" : worker.name),
        badge("Live", "good"),
      ),
      h(
        "p",
        { class: "quiet" },
        `${count(worker.concurrency, "reader")} · queues ${worker.queues.join(", ")}`,
        worker.device !== "local" && ` · device ${worker.device}`,
      ),
    );
  return h(
    "section",
    { class: "card stack" },
    h("h2", null, "Workers"),
    workers.length
      ? h("ul", { class: "plain stack" }, workers.map(line))
      : h("p", { class: "quiet" }, "None is running. Start one with ", h("code", null, "unchart worker"), "."),
  );
}
