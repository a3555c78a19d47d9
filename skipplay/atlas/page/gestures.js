// The mouse, fingers and keys on the map. Only a click, a tap or Enter changes the list.

const DRAG_PIXELS = 6, KEY_STEP = 14, ZOOM_STEP = 1.6;
const pointers = new Map();
let press, cross = [.5, .5];

function pixelAt(event) {
  const {x, y} = map.getBoundingClientRect();
  return [event.clientX - x, event.clientY - y];
}

function tipAt(pixel) {
  const track = pixel && trackNear(pixel, 12), tip = byId("tip");
  tip.hidden = track === undefined;
  if (tip.hidden) return;
  tip.textContent = nameOf(track);
  tip.style.left = clamp(pixel[0] + 12, 0, size[0] - tip.offsetWidth) + "px";
  tip.style.top = (pixel[1] > 40 ? pixel[1] - 36 : pixel[1] + 16) + "px";
}

// A mark wins over the label beneath it.
function pinAt(pixel, label) {
  const isMarked = scene.found.some(track => Math.hypot(...pixelOf(track).map((at, axis) => at - pixel[axis])) < 5);
  if (label && !isMarked) openIsland(+label.dataset.island);
  else openPlace(toSpot(...pixel), trackNear(pixel, 20));
}

map.onpointerdown = event => {
  if (event.button) return;
  pointers.set(event.pointerId, pixelAt(event));
  press = pointers.size === 1 ? {pixel: pixelAt(event), label: event.target.closest(".label")} : undefined;
  map.setPointerCapture(event.pointerId);
  tipAt();
};

map.onpointermove = event => {
  const now = pixelAt(event), before = pointers.get(event.pointerId);
  if (!before) return tipAt(event.target.closest(".label") ? undefined : now);
  const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
  if (press && apart(now, press.pixel) < DRAG_PIXELS) return;
  press = undefined;
  const [, otherFinger] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
  if (otherFinger) zoomBy(apart(now, otherFinger) / Math.max(1, apart(before, otherFinger)), before.map((at, axis) => (at + otherFinger[axis]) / 2));
  panBy((now[0] - before[0]) / pointers.size, (now[1] - before[1]) / pointers.size);
  pointers.set(event.pointerId, now);
};

map.onpointerup = map.onpointercancel = event => {
  if (pointers.delete(event.pointerId) && press && event.type === "pointerup") pinAt(press.pixel, press.label);
  press = undefined;
};

map.onpointerleave = map.onblur = () => tipAt();
map.addEventListener("wheel", event => {
  event.preventDefault();
  zoomBy(Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200) / 350), pixelAt(event));
}, {passive: false});

const crossPixel = () => cross.map((share, axis) => share * size[axis]);

// At the edge, the map moves instead.
function moveCross(dx, dy) {
  const wanted = crossPixel().map((at, axis) => at + [dx, dy][axis]);
  const inside = wanted.map((at, axis) => clamp(at, KEY_STEP, size[axis] - KEY_STEP));
  cross = inside.map((at, axis) => at / size[axis]);
  panBy(inside[0] - wanted[0], inside[1] - wanted[1]);
  [byId("cross").style.left, byId("cross").style.top] = cross.map(share => 100 * share + "%");
  tipAt(inside);
}

map.onkeydown = event => {
  const step = KEY_STEP * (event.shiftKey ? 5 : 1);
  const action = {
    ArrowLeft: () => moveCross(-step, 0),
    ArrowRight: () => moveCross(step, 0),
    ArrowUp: () => moveCross(0, -step),
    ArrowDown: () => moveCross(0, step),
    Enter: () => pinAt(crossPixel()),
    "+": () => zoomBy(ZOOM_STEP, crossPixel()),
    "=": () => zoomBy(ZOOM_STEP, crossPixel()),
    "-": () => zoomBy(1 / ZOOM_STEP, crossPixel()),
    0: () => lookAt(.5, .5, 1),
  }[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};

byId("zoom-in").onclick = () => zoomBy(ZOOM_STEP);
byId("zoom-out").onclick = () => zoomBy(1 / ZOOM_STEP);
byId("zoom-all").onclick = () => lookAt(.5, .5, 1);
