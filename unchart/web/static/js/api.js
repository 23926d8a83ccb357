// Calls to the server.

import { save } from "./dom.js";
import { clearStaleProblem } from "./notices.js";

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** A query string without the empty values, with its question mark. */
export function queryString(query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

/** `location.origin` has no password, which a relative address would inherit and fetch refuse. */
export function address(path, query) {
  return new URL(path + queryString(query), location.origin + location.pathname).href;
}

export const apiAddress = (path, query) => address(`api/${path}`, query);

export async function refusal(response) {
  const problem = await response.json().catch(() => ({}));
  return new Refusal(problem.detail ?? `The server answered ${response.status}.`, response.status);
}

export async function ask(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Refusal("The server does not answer.");
  });
  if (!response.ok) throw await refusal(response);
  return response;
}

export async function get(path, query, signal) {
  return (await ask(apiAddress(path, query), { signal })).json();
}

/** Has the event "sent" after each change that this tab made. */
export const changes = new EventTarget();

const notesOf = (response) => decodeURIComponent(response.headers.get("Unchart-Notes") ?? "").split("\n").filter(Boolean);

/** Resolves to the answer or, where that has no body, to its notes. */
export async function send(method, path, body, query) {
  const json = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  clearStaleProblem();
  const response = await ask(apiAddress(path, query), { method, ...json });
  changes.dispatchEvent(new Event("sent"));
  return response.status === 204 ? notesOf(response) : response.json();
}

/** Fetched rather than linked, so that a refusal is shown and not saved as a file. Resolves to its notes. */
export async function download(path, query) {
  clearStaleProblem();
  const response = await ask(apiAddress(path, query));
  const name = response.headers.get("Content-Disposition").split("''")[1];
  save(await response.blob(), decodeURIComponent(name));
  return notesOf(response);
}
