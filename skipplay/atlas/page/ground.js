// The terrain and the weather, as pixels.

function palette(stops) {
  return Array.from({length: 256}, (_, step) => {
    const level = step / 255, above = Math.max(1, stops.findIndex(stop => stop[0] >= level));
    const [from, to] = [stops[above - 1], stops[above]], t = (level - from[0]) / (to[0] - from[0]);
    return [1, 2, 3].map(channel => from[channel] + t * (to[channel] - from[channel]));
  });
}
const [terrainColours, weatherColours] = [data.terrain, data.weather].map(palette);

// For each pixel along one side: its four nearest cells, with their Catmull-Rom weights.
function taps(pixels, cells, [start, end]) {
  return Array.from({length: pixels}, (_, pixel) => {
    const at = (start + (pixel + .5) / pixels * (end - start)) * cells - .5, first = Math.floor(at), t = at - first;
    return [t * (t * (2 - t) - 1), t * t * (3 * t - 5) + 2, t * (t * (4 - 3 * t) + 1), t * t * (t - 1)]
      .map((weight, n) => [first - 1 + n, weight / 2]);
  });
}

// `outside` is the level beyond the edge; by default the edge carries on.
function enlarged(grid, across, down, outside) {
  const cell = (y, x) => outside !== undefined && (y < 0 || y >= rows || x < 0 || x >= columns)
    ? outside : grid[clamp(y, 0, rows - 1) * columns + clamp(x, 0, columns - 1)];
  const width = across.length, lines = new Map(), levels = new Float32Array(width * down.length);
  down.forEach((tap, y) => tap.forEach(([row, weight]) => {
    if (!lines.has(row)) lines.set(row, Float32Array.from(across, tap => tap.reduce((sum, [x, w]) => sum + w * cell(row, x), 0)));
    const line = lines.get(row);
    for (let x = 0; x < width; x++) levels[y * width + x] += weight * line[x];
  }));
  return levels;
}

// `spans` are the shares of the map that are in view, across and down.
function paintGround(canvas, spans, chart, blend) {
  const {width, height} = canvas, across = taps(width, columns, spans[0]), down = taps(height, rows, spans[1]);
  const heights = enlarged(blended(data.heights, blend), across, down, data.openSea);
  const levels = chart ? enlarged(blended(data.charts[chart], blend), across, down) : heights;
  const colours = chart ? weatherColours : terrainColours, relief = width / (spans[0][1] - spans[0][0]) / 70;
  const image = new ImageData(width, height), pixels = image.data;
  for (let at = 0; at < levels.length; at++) {
    const colour = colours[clamp(Math.round(255 * levels[at]), 0, 255)];
    const slope = at > width && at % width ? heights[at] - heights[at - width - 1] : 0;
    const light = heights[at] >= data.seaLevel ? 1 + relief * slope : chart ? .6 : 1;
    for (let channel = 0; channel < 3; channel++) pixels[4 * at + channel] = light * colour[channel];
    pixels[4 * at + 3] = 255;
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}
