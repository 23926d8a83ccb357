// Draws specifications as the gallery does, and finds what is wrong with the pictures.

async ({ specs, printed, column }) => {
  const SMALLEST = 10; // pixels
  const LEADING = 0.15; // of a line's box, above and below, holds no ink
  const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

  function linesOf(svg) {
    const shown = [...svg.querySelectorAll("text")].filter((text) => text.getAttribute("opacity") !== "0");
    return shown
      .flatMap((text) => (text.children.length ? [...text.children] : [text]).map((line) => [text, line]))
      .filter(([, line]) => line.textContent.trim())
      .map(([text, line]) => {
        const [{ x, y, width, height }, turn] = [line.getBBox(), text.getCTM()];
        const [top, bottom] = [y + LEADING * height, y + (1 - LEADING) * height];
        const corners = [[x, top], [x + width, top], [x + width, bottom], [x, bottom]];
        return {
          words: line.textContent,
          size: parseFloat(text.getAttribute("font-size")),
          corners: corners.map(([u, v]) => new DOMPoint(u, v).matrixTransform(turn)).map((p) => [p.x, p.y]),
        };
      });
  }

  /** Two rectangles are apart if the direction of some side separates them. */
  function overlap(a, b) {
    return [a, b].every((own) =>
      [1, 3].every((next) => {
        const [u, v] = [own[next][0] - own[0][0], own[next][1] - own[0][1]];
        const [p, q] = [a, b].map((corners) => corners.map(([x, y]) => x * u + y * v));
        return Math.max(...p) > Math.min(...q) && Math.max(...q) > Math.min(...p);
      }),
    );
  }

  function* textFaults(svg) {
    const [lines, { width, height }] = [linesOf(svg), svg.viewBox.baseVal];
    for (const [index, { words, size, corners }] of lines.entries()) {
      const outside = corners.some(([x, y]) => x < 0 || y < 0 || x > width || y > height);
      if (outside || words.endsWith("…")) yield ["cut", words];
      if (size * Math.min(1, column / width) < SMALLEST) yield ["small", words];
      const other = lines.slice(0, index).find((line) => overlap(line.corners, corners));
      if (other) yield ["overlapping", `${other.words} | ${words}`];
    }
  }

  /** By rules of its own, so that it does not share a fault with what it checks. */
  function timeOf(label) {
    const found = /^(?:Q([1-4]) |(\d\d? )?([A-Z][a-z]{2})\w* )?((?:19|20)\d\d(?:\.\d+)?)(?:[-/]\d\d)?\**$/.exec(label);
    if (!found) return NaN;
    const month = found[1] ? 3 * found[1] - 3 : Math.max(MONTHS.indexOf(found[3]), 0);
    return Number(found[4]) + month / 12 + Number(found[2] ?? 0) / 400;
  }

  function* timeFaults(svg) {
    for (const axis of svg.querySelectorAll(".role-axis-label")) {
      const labels = [...axis.children].map((text) => ({ at: text.getCTM(), words: text.textContent }));
      labels.sort((a, b) => a.at.e + a.at.f - b.at.e - b.at.f);
      const times = labels.map(({ words }) => timeOf(words));
      if (times.some(Number.isNaN)) continue;
      const backwards = times.some((time, index) => time < times[index - 1]);
      const decimal = labels.some(({ words }) => /\.\d/.test(words) && !printed.includes(words));
      if (backwards || decimal) yield ["time", labels.map(({ words }) => words).join(", ")];
    }
    for (const path of svg.querySelectorAll(".mark-line path")) {
      const xs = [...(path.getAttribute("d") ?? "").matchAll(/[ML]([-\d.e]+),/g)].map(([, x]) => Number(x));
      if (xs.some((x, index) => x < xs[index - 1])) yield ["time", "a line turns back"];
    }
  }

  const found = [];
  for (const spec of JSON.parse(specs)) {
    const plain = { ast: true, actions: false, defaultStyle: false, tooltip: false, renderer: "none" };
    try {
      const { view, finalize } = await vegaEmbed(document.createElement("div"), spec, plain);
      document.body.innerHTML = await view.toSVG();
      finalize();
      const svg = document.querySelector("svg");
      const given = JSON.stringify(spec);
      const faults = [...textFaults(svg), ...timeFaults(svg)];
      found.push(faults.filter(([fault, words]) => !(fault === "cut" && words.endsWith("…") && given.includes(words))));
    } catch (error) {
      found.push([["undrawn", error.message]]);
    }
  }
  return found;
}
