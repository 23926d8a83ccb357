// What this tab has done, so that it undoes and redoes nobody else's work.

const MOST = 200;

const stacks = () => JSON.parse(sessionStorage.getItem("undo")) ?? { undo: [], redo: [] };

/** `way` is `undo` or `redo`. A step has `figure`, `correction` and `deed`. */
export const nextStep = (way) => stacks()[way].at(-1);

/** Notes a history's entry that this tab has just caused. */
export function remember(figure, entry) {
  const { undo, redo } = stacks();
  const step = { figure: figure.id, correction: entry.id, deed: entry.summary.replace(/^(un|re)did: /, "") };
  const others = (steps) => steps.filter(({ correction }) => correction !== entry.undoes).slice(-MOST);
  const undid = entry.summary.startsWith("undid: ");
  const next = undid
    ? { undo: others(undo), redo: [...redo, step] }
    : { undo: [...others(undo), step], redo: entry.undoes ? others(redo) : [] };
  sessionStorage.setItem("undo", JSON.stringify(next));
}

/** So that a step which can no longer be taken back does not bar those before it. */
export function forget(correction) {
  const without = ([way, steps]) => [way, steps.filter((step) => step.correction !== correction)];
  sessionStorage.setItem("undo", JSON.stringify(Object.fromEntries(Object.entries(stacks()).map(without))));
}
