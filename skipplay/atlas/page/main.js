// One state, kept in the browser's history. The controls, the map and the list are all drawn from it.

const NEAR = 40;
const SCALES = {
  "": ["sea: few tracks", "land: many"],
  bass: ["little bass", "much"],
  pace: ["slow", "fast"],
  brightness: ["dark sound", "bright"],
  loudness: ["quiet", "loud"],
};
// The list shows the matches of `query`, or the tracks near `place`, or those on `island` if it is `open`, or else the islands.
const NOTHING = {query: "", place: undefined, island: undefined, open: false, track: undefined};
const library = data.ids.slice(0, 64) + data.ids.length;  // the file may be written anew, and reloaded
let state, listKey, saving;

function change(changes, isStep) {
  clearTimeout(saving);
  const next = {...state, ...changes};
  if (isStep && JSON.stringify(next) !== JSON.stringify(state)) {
    history.replaceState(state, "");
    history.pushState(next, "");
  } else saving = setTimeout(() => history.replaceState(state, ""), 200);  // browsers limit how often
  show(next);
}

const openPlace = (place, track) => change({...NOTHING, place, track}, true);
const bringIntoView = (x, y) => isInView(toPixel(x, y)) || lookAt(x, y);

function chooseIsland(island, open) {
  change({...NOTHING, island, open}, open);
  bringIntoView(...scene.islands[island].spot);
}
const openIsland = island => chooseIsland(island, true);

function chooseTrack(track) {
  change({track});
  bringIntoView(scene.spots[2 * track], scene.spots[2 * track + 1]);
}

function trackListing(heading, items) {
  const lines = track => [titleOf(track), [artistOf(track), genresOf(track).slice(0, 3).join(", ")].filter(Boolean).join(" · ")];
  return {heading, items, lines, choose: chooseTrack, open: chooseTrack, enter: copyCommand};
}

function listingFor({query, place, island, open}, layer, spots) {
  const {islands} = data.surveys[layer];
  if (query.trim()) {
    const found = search(query);
    return trackListing(found.length ? count(found.length, "track") + " found" : "Nothing found", found);
  }
  if (place) return trackListing("Nearest to this place", nearestFirst(everyTrack, spots, place).slice(0, NEAR));
  if (open) return trackListing(`${islands[island].name}: ${count(islands[island].size, "track")}`, tracksOn(layer, island));
  return {
    heading: `${count(everyTrack.length, "track")}, ${count(islands.length, "island")}`,
    items: [...islands.keys()],
    lines: at => [islands[at].name, [count(islands[at].size, "track"), ...islands[at].more].join(", ")],
    choose: at => chooseIsland(at, false),
    open: openIsland,
    enter: openIsland,
  };
}

function show(next) {
  state = next;
  const {query, chart, blend, place, island, open, track} = state, layer = Math.round(blend), {islands} = data.surveys[layer];
  const spots = blend === scene?.blend ? scene.spots : blended(spotLayers, blend), isTracks = Boolean(query.trim() || place || open);
  if (byId("search").value !== query) byId("search").value = query;
  byId("chart").value = chart;
  byId("blend").value = blend;
  byId("back").hidden = !isTracks;

  const wantedKey = JSON.stringify([query, place, open && island, !query && (place ? blend : layer)]);
  if (wantedKey !== listKey) showList(listingFor(state, layer, spots));
  listKey = wantedKey;
  showSelected(isTracks ? track : island);
  if (track !== undefined) showOffer("Station from " + nameOf(track), [idOf(track)]);
  else if (island !== undefined) showOffer(`Station from the island ${islands[island].name}`, islands[island].seeds);
  else showOffer("Choose an island or a track", []);

  const found = query.trim() ? listing.items : [], listed = isTracks && !query.trim() ? listing.items : [];
  showScene({chart, blend, spots, islands, island, track, found, listed});
  showLegend(chart, layer);
}

function showLegend(chart, layer) {
  const stops = (chart ? data.weather : data.terrain).map(([level, ...colour]) => `rgb(${colour}) ${100 * level}%`);
  [byId("least").textContent, byId("most").textContent] = Object.hasOwn(SCALES, chart) ? SCALES[chart] : ["no " + chart, "all"];
  byId("ramp").style.background = `linear-gradient(to right, ${stops})`;
  byId("arranged").textContent = `Slider: arranged by ${data.surveys[layer].arrangedBy}`;
}

byId("chart").append(...Object.keys(data.charts).map(name => new Option(name, name)));
byId("chart").onchange = ({target}) => change({chart: target.value}, true);
byId("search").oninput = ({target}) => {
  change({...NOTHING, query: target.value}, !state.query);
  if (!scene.found.map(pixelOf).every(isInView)) lookAt(.5, .5, 1);
};
byId("search").onkeydown = event => {
  if (!["ArrowDown", "Enter"].includes(event.key) || !listing.items.length) return;
  event.preventDefault();
  list.focus();
  listing.choose(listing.items[0]);
};
// Each layer has islands of its own.
byId("blend").oninput = ({target}) => {
  const blend = +target.value;
  change(state.island === undefined || Math.round(blend) === Math.round(state.blend) ? {blend} : {...NOTHING, blend});
};
byId("back").onclick = () => {
  change(NOTHING, true);
  list.focus();
};
document.onkeydown = event => {
  if (event.key === "Escape" && !byId("back").hidden) byId("back").click();
  if (event.key === "/" && event.target !== byId("search")) {
    event.preventDefault();
    byId("search").focus();
    byId("search").select();
  }
};

function restore() {
  clearTimeout(saving);
  show(history.state?.library === library ? history.state : {...NOTHING, library, chart: "", blend: 2});
}
window.onpopstate = window.onpageshow = restore;
window.onpagehide = () => history.replaceState(state, "");
restore();
moveCross(0, 0);
tipAt();
