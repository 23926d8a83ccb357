// The drop zone: charts and books start a job, and a review workbook is imported.

import { apiAddress, ask } from "./api.js";
import { h } from "./dom.js";
import { clearStaleProblem, tell } from "./notices.js";
import { changed, uploadAsJob, uploads } from "./upload.js";
import { count, megabytes } from "./words.js";

const imports = new Set();

export function dropZone(limit) {
  const over = (on) => (event) => {
    event.preventDefault();
    event.currentTarget.classList.toggle("over", on);
  };
  const take = (files) => takeIn(files, limit);
  const ondrop = async (event) => {
    over(false)(event);
    await take(await droppedFiles(event.dataTransfer));
  };
  return [
    h(
      "div",
      { id: "drop", class: "card drop", ondragover: over(true), ondragleave: over(false), ondrop },
      h("strong", null, "Drop charts, books, a folder or a review workbook here"),
      h("span", { class: "quiet" }, `Images, EPUB, PDF or ZIP, up to ${megabytes(limit)} each`),
      h(
        "div",
        { class: "row" },
        picker("Choose files", take, { look: "primary" }),
        picker("Choose a folder", take, { folder: true }),
      ),
    ),
    [...uploads].map(({ id, files, sent, size }) =>
      h(
        "label",
        { class: "card stack" },
        `Uploading ${count(files, "file")} to job ${id}`,
        h("progress", { max: size || 1, value: sent }),
      ),
    ),
    [...imports].map(importCard),
  ];
}

/** A button that gives `take` pairs of a name and a file. */
export function picker(label, take, { folder = false, look = "" }) {
  const onchange = async ({ target }) => {
    const files = [...target.files].map((file) => [file.webkitRelativePath || file.name, file]);
    target.value = "";
    await take(folder ? files.filter(([name]) => !name.includes("/.")) : files);
  };
  const input = h("input", { type: "file", multiple: true, webkitdirectory: folder, class: "unseen", onchange });
  return h("label", { class: `button picker ${look}` }, label, input);
}

/** A workbook inside a folder is passed over like any other file, since it may be an old copy. */
async function takeIn(files, limit) {
  if (!files.length) throw new Error("There is no file in that.");
  const isWorkbook = ([name]) => /^[^/]*\.xlsx$/i.test(name);
  const others = files.filter((file) => !isWorkbook(file));
  const job = others.length && uploadAsJob(others, limit);
  for (const [name, file] of files.filter(isWorkbook)) await importWorkbook(name, file);
  await job;
}

async function importWorkbook(name, body) {
  clearStaleProblem();
  tell(`Importing ${name}…`);
  const query = { name, author: document.getElementById("author").value.trim() };
  const report = await (await ask(apiAddress("imports", query), { method: "POST", body })).json();
  imports.add({ name, ...report });
  tell(report.summary);
  changed("job");
}

function importCard(report) {
  const dismiss = () => {
    imports.delete(report);
    changed("progress");
    document.getElementById("main").focus({ preventScroll: true });
  };
  return h(
    "section",
    { class: "card stack" },
    h(
      "div",
      { class: "row" },
      h("h2", { class: "grow" }, `Imported ${report.name}`),
      h("button", { class: "small", onclick: dismiss }, "Dismiss"),
    ),
    h("p", { class: `note ${report.clean ? "good" : "warn"}` }, report.summary),
    report.lines.length > 0 &&
      h(
        "details",
        { open: !report.clean },
        h("summary", null, "Figure by figure"),
        h("p", { class: "path" }, report.lines.join("\n")),
      ),
  );
}

/** Pairs of a name and a file, those in folders included. */
async function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : [[file.name, file]];
  });
  return (await Promise.all(found)).flat();
}

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
  const reader = entry.createReader();
  const files = [];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
    for (const child of batch) {
      if (!child.name.startsWith(".")) files.push(await filesIn(child));
    }
  }
  return files.flat();
}
