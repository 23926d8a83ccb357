// Draws each ECharts option that it reads, as process.py describes, and says what each element is.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

const [modules, folder] = process.argv.slice(2);
const require = createRequire(resolve(modules) + "/");
const echarts = require("echarts");

// Run as a page's script: required as a module, a theme registers with another copy of ECharts.
function registerTheme(name) {
  new Function(readFileSync(resolve(modules, `echarts/theme/${name}.js`), "utf8")).call({ echarts });
}

// Formatters are functions, so they come as [prefix, suffix, decimals, unsigned, named].
const formatter = ([prefix, suffix, decimals, unsigned, named]) => (given) => {
  const value = [given.value ?? given].flat().at(-1);
  const digits = Math.abs(value).toLocaleString("en", {
    minimumFractionDigits: decimals ?? 0,
    maximumFractionDigits: decimals ?? 6,
  });
  const number = (value < 0 && !unsigned ? "-" : "") + prefix + digits + suffix;
  return named ? given.name + named + number : number;
};

// Each element gets `ecmeta_` attributes: its component, its kind of graphic, its name on an axis.
function describeElements(chart) {
  const views = [...chart._componentsViews, ...chart._chartsViews];
  const owners = new Map(views.map((view) => [view.group, view.__model]));
  echarts.zrender.registerSSRDataGetter((element) => {
    const facts = { shape: element.type };
    for (let at = element; at && !facts.owner; at = at.parent ?? at.__hostTarget) {
      if (at.anid) facts.name ??= at.anid.split("_")[0];
      const model = owners.get(at);
      if (model) Object.assign(facts, { owner: model.mainType, index: model.componentIndex });
    }
    return echarts.zrUtil.createHashMap(facts);
  });
}

for await (const line of createInterface({ input: process.stdin })) {
  const { option, theme, width, height } = JSON.parse(line, (key, value) =>
    key === "formatter" && Array.isArray(value) ? formatter(value) : value,
  );
  if (theme) registerTheme(theme);
  const chart = echarts.init(null, theme, { renderer: "svg", ssr: true, width, height });
  chart.setOption(option);
  describeElements(chart);
  const plot = chart.getModel().getComponent("grid")?.coordinateSystem.getRect();
  const outline = plot
    ? `<rect data-part="plot 0" fill="none" x="${plot.x}" y="${plot.y}" width="${plot.width}" height="${plot.height}"/>`
    : "";
  writeFileSync(`${folder}/chart.svg`, chart.renderToSVGString().replace("</svg>", `${outline}</svg>`));
  chart.dispose();
  console.log("ok");
}
