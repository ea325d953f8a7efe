
// Zooming and panning, which move the picture's viewBox.

const picture = document.querySelector("#stage svg");
const [, , fullWidth, fullHeight] = picture.getAttribute("viewBox").split(" ").map(Number);
const mostZoom = Math.max(4, Math.max(fullWidth, fullHeight) / (6 * sizes.pitch));
const camera = { x: fullWidth / 2, y: fullHeight / 2, zoom: 1 };
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const pixelsPerUnit = () => picture.getScreenCTM()?.a ?? 1;
const pointAt = ({ clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());

function cornersInView() {
  const { left, top, right, bottom } = picture.getBoundingClientRect();
  return [pointAt({ clientX: left, clientY: top }), pointAt({ clientX: right, clientY: bottom })];
}

// A test for the nodes that are on the screen and large enough there to show a number.
function legibleNodes() {
  if (sizes.legible) return () => true;
  if (sizes.pitch * pixelsPerUnit() < 22) return () => false;
  const [from, to] = cornersInView();
  const isBetween = (value, least, most) => value > least - sizes.pitch && value < most + sizes.pitch;
  return (node) => isBetween(points[node][0], from.x, to.x) && isBetween(points[node][1], from.y, to.y);
}

function look(x, y, zoom) {
  const [width, height] = [fullWidth / zoom, fullHeight / zoom];
  camera.x = clamp(x, width / 2, fullWidth - width / 2);
  camera.y = clamp(y, height / 2, fullHeight - height / 2);
  camera.zoom = zoom;
  picture.setAttribute("viewBox", [camera.x - width / 2, camera.y - height / 2, width, height].join(" "));
  picture.parentNode.classList.toggle("zoomed", zoom > 1);
  showRulers();
  picture.dispatchEvent(new Event("look"));
}

// The board's own coordinates scroll out of view, so the edges of the view repeat them.
function showRulers() {
  const rulers = document.getElementById("rulers");
  rulers.innerHTML = "";
  if (camera.zoom === 1 || !data.axes.length) return;
  const [[from, to], unit] = [cornersInView(), 1 / pixelsPerUnit()];
  const [thickness, every] = [26 * unit, Math.ceil((26 * unit) / sizes.pitch)];
  const strip = (x, y, width, height) => `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="#fff"/>`;
  const name = (x, y, words) => `<text x="${x}" y="${y + 4 * unit}">${words}</text>`;
  const shown = (axis, least, most) => axis.filter(([at], place) => at > least && at < most && place % every === 0);
  const files = shown(data.axes[0], from.x + 1.3 * thickness, to.x);
  const ranks = shown(data.axes[1], from.y, to.y - 1.3 * thickness);
  rulers.innerHTML = `<g font-size="${12 * unit}" text-anchor="middle" fill="${colours.ink}">
    ${strip(from.x, from.y, thickness, to.y - from.y)}${strip(from.x, to.y - thickness, to.x - from.x, thickness)}
    ${files.map(([x, words]) => name(x, to.y - thickness / 2, words)).join("")}
    ${ranks.map(([y, words]) => name(from.x + thickness / 2, y, words)).join("")}</g>`;
}

// On a map, zooming in parts the points, while their dots and lines keep their size.
// A crowded map has no discs, so its lines can be as bold as drawn however small it is, and its names can grow to that.
function keepSizes() {
  if (!sizes.isMap) return;
  const shrink = sizes.legible ? 1 / camera.zoom : Math.max(1 / camera.zoom, 1 / pixelsPerUnit());
  picture.style.setProperty("--shrink", Math.min(1, shrink));
  for (const path of picture.querySelectorAll("path[stroke-width]")) {
    path.style.strokeWidth = path.getAttribute("stroke-width") * shrink;
  }
}

// The view moves only when the node nears its edge, as a board that never rests is hard to watch.
function follow(node) {
  const [x, y] = points[node];
  const isNear = (distance, side) => Math.abs(distance) < (0.35 * side) / camera.zoom;
  if (camera.zoom > 1 && !(isNear(x - camera.x, fullWidth) && isNear(y - camera.y, fullHeight))) look(x, y, camera.zoom);
}

// The point `fixed` stays where it is on the screen.
function zoomBy(factor, fixed = camera) {
  const zoom = clamp(camera.zoom * factor, 1, mostZoom);
  const share = camera.zoom / zoom;
  look(fixed.x + (camera.x - fixed.x) * share, fixed.y + (camera.y - fixed.y) * share, zoom);
}

function panBy(across, down) {
  look(camera.x + across / pixelsPerUnit(), camera.y + down / pixelsPerUnit(), camera.zoom);
}

// A wheel alone scrolls the page, unless the board is zoomed. A touchpad's pinch comes as Ctrl + wheel.
function onWheel(event) {
  if (!event.ctrlKey && !event.metaKey && camera.zoom === 1) return;
  event.preventDefault();
  zoomBy(2 ** (-clamp(event.deltaY, -50, 50) / 100), pointAt(event));
}

// One pointer drags, and two pinch.
const pointers = new Map();
const gap = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;

function onPointerMove(event) {
  const before = pointers.get(event.pointerId);
  if (!before) return;
  pointers.set(event.pointerId, event);
  const other = [...pointers.values()].find((pointer) => pointer !== event);
  if (other) zoomBy(gap(event, other) / gap(before, other), pointAt(other));
  else panBy(before.clientX - event.clientX, before.clientY - event.clientY);
}

// A control's first tap can scroll the board under the second, which is then no double tap on the board.
let tapsOnPicture = 0;
document.addEventListener("pointerdown", ({ target }) => {
  tapsOnPicture = target.closest("#stage") ? tapsOnPicture + 1 : 0;
});

picture.parentNode.classList.add(sizes.isMap ? "map" : sizes.legible ? "roomy" : "crowded");
for (const redraw of [showRulers, keepSizes]) new ResizeObserver(redraw).observe(picture.parentNode);
picture.addEventListener("wheel", onWheel, { passive: false });
picture.addEventListener("dblclick", (event) => tapsOnPicture > 1 && zoomBy(2, pointAt(event)));
picture.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  picture.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
});
picture.addEventListener("pointermove", onPointerMove);
for (const type of ["pointerup", "pointercancel"]) {
  picture.addEventListener(type, (event) => pointers.delete(event.pointerId));
}
