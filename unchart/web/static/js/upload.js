// The drop zone. An upload goes on while other views are shown.

import { Refusal, apiAddress, send } from "./api.js";
import { h } from "./dom.js";
import { complain, tell } from "./notices.js";
import { count, number } from "./words.js";

const uploads = new Set();
export const uploading = new EventTarget();
const changed = (type) => uploading.dispatchEvent(new Event(type));

addEventListener("beforeunload", (event) => uploads.size && event.preventDefault());

export function dropZone(limit) {
  const over = (on) => (event) => {
    event.preventDefault();
    event.currentTarget.classList.toggle("over", on);
  };
  const ondrop = async (event) => {
    over(false)(event);
    await upload(await droppedFiles(event.dataTransfer), limit);
  };
  const onchange = async ({ target }) => {
    const files = [...target.files].map((file) => [file.name, file]);
    target.value = "";
    await upload(files, limit);
  };
  return [
    h(
      "label",
      { id: "drop", class: "card drop", ondragover: over(true), ondragleave: over(false), ondrop },
      h("strong", null, "Drop charts, books or a folder here"),
      h("span", { class: "quiet" }, `Images, EPUB, PDF or ZIP, up to ${megabytes(limit)} each`),
      h("span", { class: "button primary" }, "Choose files"),
      h("input", { type: "file", multiple: true, class: "unseen", onchange }),
    ),
    [...uploads].map(({ title, sent, size }) =>
      h(
        "label",
        { class: "card stack" },
        `Uploading ${title}`,
        h("progress", { max: size || 1, value: sent }),
      ),
    ),
  ];
}

const megabytes = (bytes) => `${number(bytes / 1e6)} MB`;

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

async function upload(files, limit) {
  const problems = files
    .filter(([, file]) => file.size > limit)
    .map(([name]) => `${name} is larger than ${megabytes(limit)}.`);
  const fitting = files.filter(([, file]) => file.size <= limit);
  if (fitting.length) problems.push(...(await uploadAsJob(fitting)));
  if (!problems.length) return;
  complain(`${count(problems.length, "file")} not uploaded. ${problems.slice(0, 5).join(" ")}`);
}

/** Resolves to what went wrong with each file that did not arrive. */
async function uploadAsJob(files) {
  const title = files[0][0].slice(0, 150) + (files.length > 1 ? ` and ${files.length - 1} more` : "");
  const job = await send("POST", "jobs", { title });
  const state = { title, sent: 0, size: files.reduce((sum, [, file]) => sum + file.size, 0) };
  const [problems, names] = [[], new Set()];
  uploads.add(state);
  changed("job");
  for (const [own, file] of files) {
    const name = names.has(own) ? `${names.size + 1}/${own}` : own; // or it would replace its twin
    const before = state.sent;
    names.add(name);
    const query = { name, from_folder: own.includes("/") };
    await sendFile(apiAddress(`jobs/${job.job_id}/files`, query), file, (bytes) => {
      state.sent = before + bytes;
      changed("progress");
    }).catch((error) => problems.push(`${name}: ${error.message}`));
  }
  uploads.delete(state);
  changed("job");
  tell(`Uploaded ${count(files.length - problems.length, "file")} as job ${job.job_id}.`);
  return problems;
}

/** Unlike fetch, XMLHttpRequest tells how much has been sent. */
function sendFile(url, file, onprogress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    request.upload.onprogress = (event) => onprogress(event.loaded);
    request.onloadend = () => {
      if (request.status === 204) resolve();
      else reject(new Refusal(request.response?.detail ?? "The upload was cut off."));
    };
    request.send(file);
  });
}
