// The redesigns beside the original: on the page, and in the offline file.

import { field, h, render, save, select } from "./dom.js";

const ORDERS = {
  original: { label: "As printed, or by date" },
  value: { label: "By value, largest first" },
};
const PNG_SCALE = 2;
const ENLARGED = 2;

/** Starts drawing in the `look` given, and tells `keep` of each new one. Returns the look as it changes. */
export function showGallery(root, gallery, { image, look, keep }) {
  const offered = { palette: gallery.palettes, font: gallery.fonts, order: ORDERS };
  const chosen = {};
  for (const [name, all] of Object.entries(offered)) {
    chosen[name] = Object.hasOwn(all, look[name]) ? look[name] : Object.keys(all)[0];
  }
  const pictures = new Map();
  let round = 0;

  function specOf(design) {
    const spec = design.specs[chosen.order];
    const looks = [gallery.palettes[chosen.palette], gallery.fonts[chosen.font]];
    return { ...spec, config: Object.assign({}, spec.config, ...looks.map((look) => look.config)) };
  }

  /** Shown as images, in which nothing can run. */
  async function paint() {
    const turn = ++round;
    for (const design of gallery.sections.flatMap((section) => section.designs)) {
      const picture = await EXPORTS.SVG.make(specOf(design)).then(measured, (error) => ({ error }));
      if (turn !== round) return;
      URL.revokeObjectURL(pictures.get(design)?.url);
      pictures.set(design, picture);
      draw();
    }
  }

  function controls() {
    const choice = (label, name) => {
      const options = Object.entries(offered[name]).map(([value, option]) => [value, option.label]);
      const onchange = ({ target }) => {
        chosen[name] = target.value;
        keep(chosen);
        return paint();
      };
      return field(label, select({ value: chosen[name], onchange }, options));
    };
    const csv = () => save(new Blob([gallery.csv], { type: "text/csv" }), `${gallery.name}.csv`);
    return h(
      "div",
      { class: "card stack" },
      choice("Palette", "palette"),
      choice("Font", "font"),
      choice("Order", "order"),
      h("button", { onclick: csv }, "Download the table as CSV"),
    );
  }

  function card(design, rank, section) {
    const { url, width, error } = pictures.get(design) ?? {};
    const alt = `${design.specs.original.description}. Its values are in the table after the designs.`;
    const exports = Object.entries(EXPORTS).map(([label, { suffix, make }]) => {
      const name = `${gallery.name}${section.suffix}-${design.name}.${suffix}`;
      const onclick = async () => save(await make(specOf(design)), name);
      return h("button", { class: "small", "aria-label": `${label} of ${design.title}`, onclick }, label);
    });
    const picture = url && h("img", { src: url, alt, width });
    const large = () => enlarge(design.title, h("img", { src: url, alt, width: ENLARGED * width }));
    return h(
      "li",
      { class: "card design" },
      h(
        "div",
        { class: "row" },
        h("span", { class: "rank", "aria-hidden": true }, rank + 1),
        h("h3", null, design.title),
        h("span", { class: "badge info" }, `by ${design.encoding}`),
      ),
      h("p", { class: "quiet" }, design.good_for),
      h(
        "div",
        { class: "drawing", tabindex: 0, role: "group", "aria-label": `Picture of ${design.title}` },
        picture || (error ? `It cannot be drawn: ${error.message}` : "Drawing…"),
      ),
      h(
        "div",
        { class: "row" },
        url && h("button", { class: "small", "aria-label": `Enlarge ${design.title}`, onclick: large }, "Enlarge"),
        exports,
      ),
    );
  }

  function draw() {
    const several = gallery.sections.length > 1;
    const sections = gallery.sections.map((section) =>
      h(
        "section",
        { class: "stack" },
        h("h2", { class: !several && "unseen" }, section.title ?? "Designs"),
        section.designs.length
          ? h("ol", { class: "plain designs" }, section.designs.map((design, rank) => card(design, rank, section)))
          : h("p", { class: "card" }, "This table has too many series for any design to be legible."),
        valuesOf(section),
      ),
    );
    const original = h(
      "section",
      { class: "card stack" },
      h("h2", null, "Original"),
      h("img", { src: image, alt: gallery.alt_text ?? "The original chart" }),
    );
    render(
      root,
      h(
        "div",
        { class: "gallery" },
        h("div", { class: "stack" }, original, controls()),
        h("div", { class: "stack" }, gallery.needs_review && warning(gallery.reasons), sections),
      ),
    );
  }

  draw();
  paint();
  return chosen;
}

async function measured(blob) {
  const [, width] = /width="([\d.]+)"/.exec(await blob.text());
  return { url: URL.createObjectURL(blob), width: Number(width) };
}

function enlarge(title, picture) {
  const dialog = h(
    "dialog",
    { class: "card enlarged", "aria-label": title, onclose: () => dialog.remove() },
    h("div", { class: "row" }, h("h2", { class: "grow" }, title), h("button", { onclick: () => dialog.close() }, "Close")),
    h("div", { class: "drawing", tabindex: 0, role: "group", "aria-label": `Picture of ${title}` }, picture),
  );
  document.querySelector("main").append(dialog);
  dialog.showModal();
}

function warning(reasons) {
  return h(
    "div",
    { class: "note warn" },
    h("strong", null, "Needs review. "),
    "These values have not been checked, and each design says so.",
    reasons.length > 0 && h("ul", null, reasons.map((reason) => h("li", null, reason))),
  );
}

function valuesOf(section) {
  const line = (row) => h("tr", null, row.map((cell) => h("td", null, cell)));
  return h(
    "details",
    { class: "card" },
    h("summary", null, "The values as a table"),
    h(
      "table",
      null,
      h("thead", null, h("tr", null, section.columns.map((name) => h("th", { scope: "col" }, name)))),
      h("tbody", null, section.rows.map(line)),
    ),
  );
}

/** With `ast`, Vega interprets its expressions, so the page need not allow `eval`. */
async function drawn(spec, take) {
  const plain = { ast: true, actions: false, defaultStyle: false, tooltip: false, renderer: "none" };
  const { view, finalize } = await vegaEmbed(h("div"), structuredClone(spec), plain);
  try {
    return await take(view);
  } finally {
    finalize();
  }
}

const EXPORTS = {
  SVG: {
    suffix: "svg",
    make: async (spec) => new Blob([await drawn(spec, (view) => view.toSVG())], { type: "image/svg+xml" }),
  },
  PNG: {
    suffix: "png",
    async make(spec) {
      const canvas = await drawn(spec, (view) => view.toCanvas(PNG_SCALE));
      return new Promise((resolve) => canvas.toBlob(resolve));
    },
  },
  "Vega-Lite": {
    suffix: "vl.json",
    make: async (spec) => new Blob([JSON.stringify(spec, null, 2)], { type: "application/json" }),
  },
};
