// Sending files to a job. An upload goes on while other views are shown.

import { Refusal, apiAddress, get, send } from "./api.js";
import { complain, tell } from "./notices.js";
import { count, fileName, megabytes } from "./words.js";

const NAMES_AT_ONCE = 400; // so that the longest names fit in a request
const SIGN_OF_LIFE_SECONDS = 30; // a proxy may hold a large file back from the server for long
const MOST_FAILURES = 500;

/** Each upload in progress. Here and below, `files` are pairs of a name and a file. */
export const uploads = new Set();
export const uploading = new EventTarget();
export const changed = (type) => uploading.dispatchEvent(new Event(type));
const unsent = new Map();

addEventListener("beforeunload", (event) => uploads.size && event.preventDefault());
addEventListener("pagehide", () => {
  for (const { id } of uploads) fetch(apiAddress(`jobs/${id}/expected`), { method: "DELETE", keepalive: true });
});

export async function uploadAsJob(given, limit) {
  const files = withDistinctNames(given);
  const title = files[0][0].slice(0, 150) + (files.length > 1 ? ` and ${files.length - 1} more` : "");
  const job = await send("POST", "jobs", { title, files: [files[0][0]] });
  await upload(job.job_id, files, limit);
}

/** Go on with the files that a cancelled or broken upload left in this tab. Returns how many. */
export function resumeUpload(id) {
  const { files = [], limit } = unsent.get(id) ?? {};
  if (files.length) upload(id, files, limit);
  return files.length;
}

/** Each file takes the place of the failed one with its path or, where only one has it, its name. */
export async function replaceFailed(id, given, limit) {
  const { figures } = await get("figures", { job: id, status: "failed", limit: MOST_FAILURES });
  const failed = [...new Set(figures.map((figure) => figure.source))];
  const files = given.flatMap(([name, file]) => {
    const matches = failed.includes(name) ? [name] : failed.filter((path) => fileName(path) === name);
    return matches.length === 1 ? [[matches[0], file]] : [];
  });
  if (!files.length) throw new Error("None of these has the name of just one of the job's failed files.");
  await upload(id, files, limit);
}

function withDistinctNames(files) {
  const names = new Set();
  return files.map(([own, file]) => {
    let name = own;
    for (let twin = 2; names.has(name); twin++) name = `${twin}/${own}`;
    names.add(name);
    return [name, file];
  });
}

async function upload(id, files, limit) {
  const size = files.reduce((sum, [, file]) => sum + (file.size > limit ? 0 : file.size), 0);
  const state = { id, files: files.length, sent: 0, size, problems: [], left: new Map(files) };
  const expected = `jobs/${id}/expected`;
  const stillHere = () => send("POST", expected, {}).catch(() => {});
  const alive = setInterval(stillHere, 1000 * SIGN_OF_LIFE_SECONDS);
  uploads.add(state);
  unsent.delete(id);
  try {
    for (let start = 0; start < files.length; start += NAMES_AT_ONCE) {
      await send("POST", expected, { files: files.slice(start, start + NAMES_AT_ONCE).map(([name]) => name) });
    }
    changed("job");
    await sendEach(state, limit);
    await send("DELETE", expected);
  } catch (error) {
    state.problems.unshift(error.message);
  }
  clearInterval(alive);
  uploads.delete(state);
  unsent.set(id, { files: [...state.left].filter(([, file]) => file.size <= limit), limit });
  changed("job");
  if (!state.left.size) return tell(`Uploaded ${count(files.length, "file")} to job ${id}.`);
  const problems = state.problems.slice(0, 5).join(" ");
  complain(`${state.left.size} of ${count(files.length, "file")} not uploaded to job ${id}. ${problems}`);
}

/** Stops at the first sign that the job was cancelled or deleted. */
async function sendEach(state, limit) {
  for (const [name, file] of state.left) {
    const before = state.sent;
    const onprogress = (bytes) => {
      state.sent = before + bytes;
      changed("progress");
    };
    try {
      if (file.size > limit) throw new Refusal(`It is larger than ${megabytes(limit)}.`);
      const query = { name, from_folder: name.includes("/") };
      await sendFile(apiAddress(`jobs/${state.id}/files`, query), file, onprogress);
      state.left.delete(name);
    } catch (error) {
      if (error.status === 404 || error.status === 422) return state.problems.unshift(error.message);
      state.problems.push(`${name}: ${error.message}`);
    }
  }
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
      else reject(new Refusal(request.response?.detail ?? "The upload was cut off.", request.status));
    };
    request.send(file);
  });
}
