// Numbers and tables as people type and paste them.

const PLAIN = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const AMBIGUOUS = /^[-+]?[1-9]\d{0,2},\d{3}$/;
const GROUPED = { ".": /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/, ",": /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/ };

const bare = (text) => String(text ?? "").replace("−", "-").replace(/[\s'’$€£¥%]/g, "");

/** `decimal` is the decimal mark where it is known. Without it, 1,200 is two numbers and refused. */
export function parseNumber(text, decimal) {
  let digits = bare(text);
  if (!decimal && AMBIGUOUS.test(digits)) {
    const [whole, part] = [digits.replace(",", ""), Number(digits.replace(",", "."))];
    throw new Error(`“${text}” could be ${whole} or ${part}. Write one of those.`);
  }
  const mark = decimal ?? markOf(digits) ?? ".";
  if (GROUPED[mark].test(digits)) digits = digits.replaceAll(mark === "." ? "," : ".", "");
  digits = digits.replace(",", ".");
  if (PLAIN.test(digits) && Math.abs(digits) < 1e100) return Number(digits);
  throw new Error(`“${text}” is no number. Write one such as 1200 or -4.5.`);
}

export function isNumber(text) {
  return /^[-+]?[\d.,]*\d\.?(e[-+]?\d+)?$/i.test(bare(text));
}

/** The decimal mark that a number's own digits prove, if they do. */
function markOf(digits) {
  const [point, comma] = [GROUPED["."].test(digits), GROUPED[","].test(digits)];
  if ((point || comma) && digits.match(/[.,]/g).length === 1) return null;
  if (point || comma) return point ? "." : ",";
  return digits.match(/[.,]/)?.[0] ?? null;
}

/** For pasted cells: the mark that one of them proves, else that of the browser's language. */
export function decimalMarkOf(cells) {
  const proven = cells.filter(isNumber).map((cell) => markOf(bare(cell))).find(Boolean);
  return proven ?? ((1.5).toLocaleString(navigator.language).includes(",") ? "," : ".");
}

/** The rows of cells that a spreadsheet puts on the clipboard. */
export function parseCells(text) {
  const rows = [[]];
  const cell = /(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n?|\n|$)/gy;
  for (const [, quoted, plain, end] of text.replace(/[\r\n]+$/, "").matchAll(cell)) {
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).replace(/\s+/g, " ").trim());
    if (!end) break;
    if (end !== "\t") rows.push([]);
  }
  return rows;
}

/** A text that a spreadsheet would take for a formula is marked as text. */
export function cellsAsText(rows) {
  const safe = (cell) => (/^[=+\-@]/.test(cell) && !isNumber(cell) ? `'${cell}` : cell);
  const quoted = (cell) => (cell.includes('"') ? `"${cell.replaceAll('"', '""')}"` : cell);
  return rows.map((row) => row.map(safe).map(quoted).join("\t")).join("\n");
}
