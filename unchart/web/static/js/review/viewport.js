// The part of the image that is in view, as left, top, width and height in its own pixels.

const MOST_ZOOM = 24;
const LOUPE_ZOOM = 5;
export const LOUPE_SIDE = 132; // pixels of the screen

const stage = () => document.getElementById("stage");

export const viewOf = ({ view, layout }) => view ?? [0, 0, layout.width, layout.height];

/** How many of the image's pixels make one of the screen. */
export function unitOf(session) {
  const [, , width, height] = viewOf(session);
  const [across, down] = session.stageSize ?? [800, 600];
  return Math.max(width / across, height / down);
}

/** Where an event is, in pixels of the image. */
export function pointOf(event, { width, height }) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(stage().getScreenCTM().inverse());
  const within = (value, most) => Math.round(10 * Math.max(0, Math.min(value, most))) / 10;
  return [within(x, width), within(y, height)];
}

/** The picture moves at once, and what is drawn over it follows when the hand rests. */
function look(session, [left, top, width, height]) {
  const { layout } = session;
  const within = (start, size, whole) => Math.max(-size / 2, Math.min(start, whole - size / 2));
  const whole = width >= layout.width;
  session.view = whole ? null : [within(left, width, layout.width), within(top, height, layout.height), width, height];
  stage().setAttribute("viewBox", viewOf(session).join(" "));
  clearTimeout(session.resting);
  session.resting = setTimeout(session.redraw, 60);
}

export function zoom(session, factor, about) {
  const [left, top, width, height] = viewOf(session);
  const [x, y] = about ?? [left + width / 2, top + height / 2];
  const shrink = Math.max(1 / factor, session.layout.width / MOST_ZOOM / width);
  look(session, [x - (x - left) * shrink, y - (y - top) * shrink, width * shrink, height * shrink]);
}

/** By pixels of the screen. */
export function pan(session, across, down) {
  const [[left, top, ...size], unit] = [viewOf(session), unitOf(session)];
  look(session, [left + across * unit, top + down * unit, ...size]);
}

/** Pans only if the box's middle is out of view. */
export function bringIntoView(session, box) {
  const [left, top, width, height] = viewOf(session);
  const [x, y] = middle(box);
  const seen = x >= left && x <= left + width && y >= top && y <= top + height;
  if (!seen) session.view = [x - width / 2, y - height / 2, width, height];
}

/** Shows the magnifier on a point, in a corner away from it, or with none hides it. */
export function magnify(session, point) {
  const loupe = document.getElementById("loupe");
  loupe.classList.toggle("shown", !!point);
  if (!point) return;
  const [[left, , width], side] = [viewOf(session), (LOUPE_SIDE * unitOf(session)) / LOUPE_ZOOM];
  loupe.classList.toggle("left", point[0] > left + 0.7 * width);
  loupe.firstChild.setAttribute("viewBox", [point[0] - side / 2, point[1] - side / 2, side, side].join(" "));
}

export const middle = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];

export const boxBetween = ([x, y], [u, v]) => [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];

export function gap([left, top, right, bottom], [x, y]) {
  return Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
}

export const plotAt = ({ plots }, point) => plots.toSorted((a, b) => gap(a.box, point) - gap(b.box, point))[0];
