// The map in its frame: the part that is in view, its labels and its marks.

const MOST_ZOOM = everyTrack.length > 5000 ? 64 : 12;
const FEW_TRACKS = 100, MOST_DOTS = 8000, ROUGH_PIXELS = 150_000, FINE_PIXELS = 2_500_000, SETTLED_MS = 150, LINE_PIXELS = 22;
const map = byId("map"), view = {x: .5, y: .5, zoom: 1};
let scene, labels = [], frame, settling;

const span = () => (1 + 2 * data.margin) / view.zoom;
let size = [map.clientWidth, map.clientHeight];
const toPixel = (x, y) => [((x - view.x) / span() + .5) * size[0], ((y - view.y) / span() + .5) * size[1]];
const toSpot = (x, y) => [view.x + (x / size[0] - .5) * span(), view.y + (y / size[1] - .5) * span()];
const pixelOf = track => toPixel(scene.spots[2 * track], scene.spots[2 * track + 1]);
const isInView = ([x, y]) => x >= 0 && y >= 0 && x <= size[0] && y <= size[1];

function lookAt(x, y, zoom = view.zoom) {
  view.zoom = clamp(zoom, 1, MOST_ZOOM);
  const free = (1 + 2 * data.margin - span()) / 2;
  [view.x, view.y] = [x, y].map(share => clamp(share, .5 - free, .5 + free));
  repaint();
}

// What lies under that pixel stays there.
function zoomBy(factor, [x, y] = size.map(side => side / 2)) {
  const before = toSpot(x, y), zoom = clamp(view.zoom * factor, 1, MOST_ZOOM), kept = view.zoom / zoom;
  lookAt(before[0] + (view.x - before[0]) * kept, before[1] + (view.y - before[1]) * kept, zoom);
}

const panBy = (dx, dy) => lookAt(view.x - dx / size[0] * span(), view.y - dy / size[1] * span());

function trackNear([x, y], reach) {
  let nearest;
  for (const track of everyTrack) {
    const [across, down] = pixelOf(track), away = Math.hypot(across - x, down - y);
    if (away < reach) [nearest, reach] = [track, away];
  }
  return nearest;
}

function showScene(next) {
  const isNewGround = next.chart !== scene?.chart || next.blend !== scene?.blend;
  if (next.islands !== scene?.islands) {
    labels = next.islands.map(({name, more}, island) => {
      const label = Object.assign(document.createElement("div"), {className: "label", textContent: name});
      label.append(Object.assign(document.createElement("small"), {textContent: more.join(", ")}));
      label.dataset.island = island;
      return label;
    });
    byId("labels").replaceChildren(...labels);
  }
  scene = next;
  if (isNewGround) repaint();
  else paintMarks();
  placeLabels();
}

// Roughly while it moves, and at the screen's own density once it rests.
function repaint() {
  cancelAnimationFrame(frame);
  clearTimeout(settling);
  map.ariaBusy = true;
  frame = requestAnimationFrame(() => {
    paintAt(ROUGH_PIXELS);
    settling = setTimeout(() => {
      paintAt(FINE_PIXELS);
      map.ariaBusy = false;
    }, SETTLED_MS);
  });
}

function paintAt(mostPixels) {
  const ground = byId("ground"), density = Math.min(devicePixelRatio, Math.sqrt(mostPixels / size[0] / size[1]));
  [ground.width, ground.height] = size.map(side => Math.max(1, Math.round(side * density)));
  paintGround(ground, [view.x, view.y].map(middle => [middle - span() / 2, middle + span() / 2]), scene.chart, scene.blend);
  placeLabels();
  paintMarks();
  byId("zoom-out").disabled = byId("zoom-all").disabled = view.zoom === 1;
}

// The chosen island first, then the largest. A label that would touch another moves a line, drops its second
// line, or waits for a zoom.
function placeLabels() {
  const order = [...labels.keys()].sort((one, other) => (other === scene.island) - (one === scene.island));
  const boxes = new Map();
  for (const brief of [true, false]) {
    for (const label of labels) Object.assign(label, {hidden: false, className: brief ? "label brief" : "label"});
    for (const island of order.filter(island => brief || boxes.has(island))) {
      const [x, y] = toPixel(...scene.islands[island].spot), {offsetWidth: width, offsetHeight: height} = labels[island];
      const others = [...boxes].filter(([other]) => other !== island).map(([, {box}]) => box);
      const box = [0, -.5, .5, -1, 1].map(lines => {
        const left = clamp(x - width / 2, 0, size[0] - width), top = clamp(y - height / 2 + lines * LINE_PIXELS, 0, size[1] - height);
        return [Math.round(left), Math.round(top), Math.round(left) + width + 1, Math.round(top) + height + 1];
      }).find(([left, top, right, bottom]) => !others.some(([l, t, r, b]) => left < r && right > l && top < b && bottom > t));
      if (box && isInView([x, y])) boxes.set(island, {box, brief});
    }
  }
  labels.forEach((label, island) => {
    const {box, brief} = boxes.get(island) ?? {};
    label.hidden = !box;
    label.classList.toggle("brief", Boolean(brief));
    label.classList.toggle("chosen", island === scene.island);
    if (box) label.style.translate = `${box[0]}px ${box[1]}px`;
  });
}

// What was found or chosen lies above the labels. Other dots keep clear of the letters, unless they are few.
function paintMarks() {
  const marks = byId("marks"), pen = marks.getContext("2d");
  [marks.width, marks.height] = size.map(side => Math.round(side * devicePixelRatio));
  pen.scale(devicePixelRatio, devicePixelRatio);
  const dots = (tracks, radius, fill, outline) => {
    const pixels = tracks.map(pixelOf).filter(isInView), stride = Math.ceil(pixels.length / MOST_DOTS);
    const crowded = clamp(Math.sqrt(size[0] * size[1] / pixels.length) / 40, .35, 1);
    Object.assign(pen, {fillStyle: fill, strokeStyle: outline, lineWidth: crowded});
    for (let at = 0; at < pixels.length; at += stride) {
      pen.beginPath();
      pen.arc(...pixels[at], Math.max(.8, radius * crowded), 0, 2 * Math.PI);
      pen.fill();
      if (outline) pen.stroke();
    }
  };
  dots(everyTrack, 2.4, "#ffffffb0");
  dots(scene.listed, 3.2, "#ffe38a", "#06142c");
  const frameBox = map.getBoundingClientRect();
  for (const {x, y, width, height} of everyTrack.length > FEW_TRACKS ? labels.map(label => label.getBoundingClientRect()) : [])
    pen.clearRect(x - frameBox.x, y - frameBox.y, width, height);
  dots(scene.found, 4.5, "#ff2e88", "#ffffff");
  if (scene.track !== undefined) dots([scene.track], 8, "#ffe38a", "#06142c");
}

new ResizeObserver(() => {
  size = [map.clientWidth, map.clientHeight].map(side => Math.max(1, side));
  repaint();
}).observe(map);
