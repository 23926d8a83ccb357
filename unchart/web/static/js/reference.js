// The API's documentation, drawn from its OpenAPI description.

import { address, ask } from "./api.js";
import { h, render } from "./dom.js";
import { nameThePage } from "./notices.js";

export async function showReference({ root, signal }) {
  nameThePage("HTTP API");
  const api = await (await ask(address("openapi.json"), { signal })).json();
  const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method })),
  );
  const groups = [...Map.groupBy(operations, (operation) => operation.tags[0])];
  const schemas = Object.entries(api.components.schemas).map(([name, schema]) =>
    h("details", null, h("summary", null, name), prose(schema.description), members(fieldsOf(schema))),
  );
  const card = (title, items) => h("section", { class: "card" }, h("h2", null, title), items);
  render(
    root,
    h(
      "div",
      { class: "heading" },
      h("h1", { class: "grow", tabindex: -1 }, "HTTP API"),
      h("a", { class: "button", href: "openapi.json" }, "OpenAPI description"),
    ),
    h(
      "div",
      { class: "stack" },
      prose(api.info.description),
      groups.map(([tag, own]) => card(tag, own.map(describe))),
      card("Types", schemas),
    ),
  );
}

function describe({ method, path, description, parameters = [], requestBody, responses }) {
  const types = ({ content = {} }) =>
    Object.entries(content)
      .map(([media, { schema }]) => (schema && media.endsWith("/json") ? typeOf(schema) : media))
      .join(", ") || "nothing";
  return h(
    "details",
    null,
    h("summary", null, h("code", null, `${method.toUpperCase()} ${path}`)),
    prose(description),
    members(parameters),
    requestBody && prose(`Takes \`${types(requestBody)}\`.`),
    prose(`Gives \`${types(Object.values(responses)[0])}\`.`),
  );
}

function fieldsOf({ properties = {}, required = [] }) {
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    schema,
    description: schema.description,
    required: required.includes(name),
  }));
}

function members(list) {
  const item = ({ name, schema, required, description }) =>
    h(
      "li",
      null,
      h("code", null, name),
      h("span", { class: "quiet" }, ` ${typeOf(schema)}${required ? ", required" : ""}`),
      prose(description),
    );
  return list.length > 0 && h("ul", null, list.map(item));
}

function typeOf(schema) {
  if (schema.$ref) return schema.$ref.split("/").pop();
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  if (schema.prefixItems) return `[${schema.prefixItems.map(typeOf).join(", ")}]`;
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  return schema.enum?.join(" | ") ?? schema.type;
}

/** Words between backticks are code. */
function prose(text) {
  return text && h("p", null, text.split("`").map((part, at) => (at % 2 ? h("code", null, part) : part)));
}
