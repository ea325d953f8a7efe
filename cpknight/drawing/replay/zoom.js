
// Zooming and panning, which move the picture's viewBox.

const picture = document.querySelector("#stage svg");
const [, , fullWidth, fullHeight] = picture.getAttribute("viewBox").split(" ").map(Number);
const mostZoom = Math.max(4, Math.max(fullWidth, fullHeight) / (6 * sizes.pitch));
const camera = { x: fullWidth / 2, y: fullHeight / 2, zoom: 1 };
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const pixelsPerUnit = () => picture.getScreenCTM()?.a ?? 1;
const pointAt = ({ clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());

// A test for the nodes that are on the screen and large enough there to show a number.
function legibleNodes() {
  if (sizes.legible) return () => true;
  if (sizes.pitch * pixelsPerUnit() < 22) return () => false;
  const { left, top, right, bottom } = picture.getBoundingClientRect();
  const [from, to] = [pointAt({ clientX: left, clientY: top }), pointAt({ clientX: right, clientY: bottom })];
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
  picture.dispatchEvent(new Event("look"));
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

picture.parentNode.classList.toggle("crowded", !sizes.legible);
picture.addEventListener("wheel", onWheel, { passive: false });
picture.addEventListener("dblclick", (event) => zoomBy(2, pointAt(event)));
picture.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  picture.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
});
picture.addEventListener("pointermove", onPointerMove);
for (const type of ["pointerup", "pointercancel"]) {
  picture.addEventListener(type, (event) => pointers.delete(event.pointerId));
}
