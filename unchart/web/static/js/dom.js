// Building elements. Strings only ever become text nodes and attribute values, never markup.

const SVG_TAGS = new Set(["svg", "g", "rect", "line", "circle", "text", "image", "polyline", "path"]);

/** An element. `on…`, `value` and `checked` are set as properties, and the rest as attributes. */
export function h(tag, properties, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const node of nodesOf(children)) element.append(node);
  element.live = {};
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.startsWith("on") || name === "value" || name === "checked") {
      element[name] = element.live[name] = value;
    } else if (value != null && (value !== false || name.startsWith("aria-"))) {
      element.setAttribute(name, value);
    }
  }
  return element;
}

/** A child that is left out keeps its place as a comment, so that its siblings keep theirs. */
function nodesOf(children) {
  return children.flat(Infinity).map((child) => {
    if (child == null || child === false) return new Comment();
    return child instanceof Node ? child : new Text(child);
  });
}

/** Give `parent` these children by changing those it has, so that focus and typing survive. */
export function render(parent, ...children) {
  const nodes = nodesOf(children);
  const wanted = new Set(nodes.map((node) => node.id).filter(Boolean));
  const known = new Map([...parent.children].map((child) => [child.id, child]));
  let next = parent.firstChild;
  for (const node of nodes) {
    let old = node.id ? known.get(node.id) : null;
    if (!old && next && !wanted.has(next.id)) old = next;
    while (old && next && next !== old && !wanted.has(next.id)) next = dropped(next);
    const alike = old?.nodeName === node.nodeName && old.id === node.id;
    if (alike) patch(old, node);
    if (old && old === next) next = alike ? old.nextSibling : dropped(old);
    else if (old) old.remove();
    if (!alike || !old.parentNode) parent.insertBefore(alike ? old : node, next);
  }
  while (next) next = dropped(next);
}

function dropped(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}

function patch(old, node) {
  if (!(old instanceof Element)) {
    if (old.data !== node.data) old.data = node.data;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!node.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const typing = old === document.activeElement && old.value !== String(old.live.value);
  render(old, [...node.childNodes]);
  for (const name of new Set([...Object.keys(old.live), ...Object.keys(node.live)])) {
    if (name !== "value") old[name] = node.live[name] ?? null;
    else if (name in node.live && !(typing && old.tagName !== "SELECT")) {
      if (old.value !== String(node.live.value)) old.value = node.live.value;
    }
  }
  old.live = node.live;
}

export function field(label, control, extra = "") {
  return h("label", { class: `field ${extra}` }, h("span", null, label), control);
}

/** `choices` are pairs of a value and its label. */
export function select(properties, choices) {
  const options = choices.map(([value, label]) => h("option", { value: String(value) }, label));
  return h("select", properties, options);
}

/** Have the browser save a blob. */
export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
